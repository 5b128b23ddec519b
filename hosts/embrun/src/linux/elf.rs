//! ELF programs, loaded by the kernel's rules.
//!
//! Only program headers are read. A dynamic segment brings in the one shared library, and every relocation of both is
//! applied at once. A name means the first definition of it, the program's before the library's; versions and
//! visibility count for nothing.

use embcc_obj::embx::Capabilities;
use object::elf::{self, Dyn64, FileHeader64, ProgramHeader64, Rela64, Sym64};
use object::read::elf::FileHeader;
use object::{LittleEndian as LE, ReadRef, U32};
use rustix::io::Errno;

use super::describe;
use super::namespace::Namespace;
use super::program::{Image, Refusal, Segment};

const LIBRARY: &str = "/system/lib/libembk.so";
const LIBRARY_ADDRESS: u64 = 0x2000_0000_0000;
/// Where the lower half of the address space ends.
const ADDRESS_LIMIT: u64 = 1 << 47;

type Result<T> = std::result::Result<T, Refusal>;

fn malformed(what: &str) -> Refusal {
    Refusal { error: Errno::INVAL, reason: format!("ELF: {what}") }
}

fn unlinkable(what: String) -> Refusal {
    Refusal { error: Errno::NOEXEC, reason: format!("ELF: {what}") }
}

/// The program or the library.
struct Module<'file> {
    file: &'file [u8],
    entry: u64,
    headers: &'file [ProgramHeader64<LE>],
    /// What is added to its addresses.
    bias: u64,
}

/// What a module's dynamic segment leads to.
struct Tables<'file> {
    module: &'file Module<'file>,
    symbols: &'file [Sym64<LE>],
    strings: &'file [u8],
    relocations: [&'file [Rela64<LE>]; 2],
}

pub(super) fn load(mut file: Vec<u8>, capabilities: Capabilities, namespace: &Namespace) -> Result<Image> {
    let program = Module::parse(&file, elf::ET_EXEC, 0)
        .ok_or_else(|| malformed("it is not an x86-64 program for a fixed address"))?;
    let (entry, mut segments) = (program.entry, program.segments(0)?);
    if program.of_kind(elf::PT_DYNAMIC).next().is_some() {
        let unreadable =
            |error| Refusal { error, reason: format!("it needs {LIBRARY}: {}", describe(error)) };
        let library_file = namespace.read_program(LIBRARY.as_bytes()).map_err(unreadable)?;
        let library = Module::parse(&library_file, elf::ET_DYN, LIBRARY_ADDRESS)
            .ok_or_else(|| unlinkable(format!("{LIBRARY} is not an x86-64 shared library")))?;
        segments.extend(library.segments(file.len())?);
        link([&program, &library], &mut segments)?;
        file.extend(library_file);
    }
    Ok(Image { file, entry, capabilities, segments })
}

fn link(modules: [&Module<'_>; 2], segments: &mut [Segment]) -> Result<()> {
    let [Some(program), Some(library)] = modules.map(Module::tables) else {
        return Err(unlinkable("DT_HASH, or another table of a dynamic segment, is missing".into()));
    };
    let both = [&program, &library];
    for own in both {
        for relocation in own.relocations.into_iter().flatten() {
            let place = own.module.bias.wrapping_add(relocation.r_offset.get(LE));
            let bytes = own.relocated(relocation, both)?;
            let segment = segments.iter_mut().find(|segment| segment.holds(place, bytes.len() as u64));
            segment.ok_or_else(|| malformed("a relocation lies in no segment"))?.patches.push((place, bytes));
        }
    }
    Ok(())
}

impl<'file> Module<'file> {
    fn parse(file: &'file [u8], kind: u16, bias: u64) -> Option<Self> {
        let header = FileHeader64::<LE>::parse(file).ok()?;
        let headers = header.program_headers(LE, file).ok()?;
        let is_wanted = (header.e_type(LE), header.e_machine(LE)) == (kind, elf::EM_X86_64);
        is_wanted.then_some(Self { file, entry: header.e_entry(LE), headers, bias })
    }

    fn of_kind(&self, kind: u32) -> impl Iterator<Item = &'file ProgramHeader64<LE>> {
        self.headers.iter().filter(move |header| header.p_type.get(LE) == kind)
    }

    fn stored(&self, header: &ProgramHeader64<LE>) -> Option<&'file [u8]> {
        self.file.read_bytes_at(header.p_offset.get(LE), header.p_filesz.get(LE)).ok()
    }

    /// The module's file will lie at `file_start` in the image's.
    fn segments(&self, file_start: usize) -> Result<Vec<Segment>> {
        let segment = |header: &ProgramHeader64<LE>| {
            let (address, memory_size) =
                (self.bias.checked_add(header.p_vaddr.get(LE))?, header.p_memsz.get(LE));
            let size = self.stored(header)?.len();
            let start = file_start + if size == 0 { 0 } else { header.p_offset.get(LE) as usize };
            let fits = size as u64 <= memory_size && address.checked_add(memory_size)? < ADDRESS_LIMIT;
            fits.then(|| Segment {
                address,
                memory_size,
                stored: start..start + size,
                is_writable: header.p_flags.get(LE) & elf::PF_W != 0,
                is_executable: header.p_flags.get(LE) & elf::PF_X != 0,
                patches: Vec::new(),
            })
        };
        let segments: Option<_> = self.of_kind(elf::PT_LOAD).map(segment).collect();
        segments.ok_or_else(|| malformed("a segment overruns the file or the address space"))
    }

    /// What the file holds from one of the module's own addresses to the end of that segment.
    fn bytes_from(&self, address: u64) -> Option<&'file [u8]> {
        self.of_kind(elf::PT_LOAD).find_map(|header| {
            let offset = address.checked_sub(header.p_vaddr.get(LE))?;
            self.stored(header)?.get(offset as usize..).filter(|rest| !rest.is_empty())
        })
    }

    fn tables(&'file self) -> Option<Tables<'file>> {
        let tags = self.stored(self.of_kind(elf::PT_DYNAMIC).next()?)?;
        let tags: &[Dyn64<LE>] = tags.read_slice_at(0, tags.len() / size_of::<Dyn64<LE>>()).ok()?;
        let value = |tag: u32| Some(tags.iter().find(|it| it.d_tag.get(LE) == tag.into())?.d_val.get(LE));
        let table = |tag| self.bytes_from(value(tag)?);
        let relocations = |start, size| match value(size).unwrap_or(0) as usize / size_of::<Rela64<LE>>() {
            0 => Some(&[][..]),
            count => table(start)?.read_slice_at(0, count).ok(),
        };
        // The hash table serves only to count the symbols.
        let count = table(elf::DT_HASH)?.read_at::<U32<LE>>(4).ok()?.get(LE);
        Some(Tables {
            module: self,
            symbols: table(elf::DT_SYMTAB)?.read_slice_at(0, count as usize).ok()?,
            strings: table(elf::DT_STRTAB)?,
            relocations: [
                relocations(elf::DT_RELA, elf::DT_RELASZ)?,
                relocations(elf::DT_JMPREL, elf::DT_PLTRELSZ)?,
            ],
        })
    }
}

impl Tables<'_> {
    fn name(&self, symbol: &Sym64<LE>) -> &[u8] {
        let rest = self.strings.get(symbol.st_name.get(LE) as usize..).unwrap_or_default();
        rest.split(|byte| *byte == 0).next().unwrap_or_default()
    }

    fn definition(&self, name: &[u8]) -> Option<&Sym64<LE>> {
        self.symbols.iter().find(|it| it.st_shndx.get(LE) != elf::SHN_UNDEF && self.name(it) == name)
    }

    fn address_of(&self, name: &[u8]) -> Option<u64> {
        let symbol = self.definition(name)?;
        let bias = if symbol.st_shndx.get(LE) == elf::SHN_ABS { 0 } else { self.module.bias };
        Some(bias.wrapping_add(symbol.st_value.get(LE)))
    }

    /// The bytes that one of this module's relocations writes.
    fn relocated(&self, relocation: &Rela64<LE>, both: [&Self; 2]) -> Result<Vec<u8>> {
        let symbol = self.symbols.get(relocation.r_sym(LE, false) as usize);
        let symbol = symbol.ok_or_else(|| malformed("a relocation names no symbol"))?;
        let (name, addend) = (self.name(symbol), relocation.r_addend.get(LE));
        let undefined = || unlinkable(format!("undefined symbol '{}'", name.escape_ascii()));
        let address = || {
            let found = both.iter().find_map(|tables| tables.address_of(name));
            found.or((symbol.st_bind() == elf::STB_WEAK).then_some(0)).ok_or_else(undefined)
        };
        let word = match relocation.r_type(LE, false) {
            elf::R_X86_64_RELATIVE => self.module.bias.wrapping_add_signed(addend),
            elf::R_X86_64_64 => address()?.wrapping_add_signed(addend),
            elf::R_X86_64_GLOB_DAT | elf::R_X86_64_JUMP_SLOT => address()?,
            // The source is the first definition here too, and so the copy itself, as the program's file has it.
            elf::R_X86_64_COPY => {
                let found = both.iter().find_map(|tables| Some((tables.module, tables.definition(name)?)));
                let (owner, original) = found.ok_or_else(undefined)?;
                let stored = owner.bytes_from(original.st_value.get(LE)).unwrap_or_default();
                return Ok(stored.iter().copied().take(symbol.st_size.get(LE) as usize).collect());
            }
            kind => return Err(unlinkable(format!("the kernel has no relocation of type {kind}"))),
        };
        Ok(word.to_le_bytes().into())
    }
}
