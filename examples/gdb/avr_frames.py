"""Has gdb find callers on AVR from the call-frame tables that -g writes: `source avr_frames.py`.

By itself gdb reads a function's prologue. That fails in epilogues, while arguments are on the stack, and while Y is
away at a far part of the frame. Where the tables name no caller, gdb still has its own way.
"""

import io
import struct

import gdb
import gdb.unwinder

STACK_POINTER, RETURN_ADDRESS = 32, 36
DATA_ORIGIN = 0x800000
LARGE_ARCHITECTURES = (6, 106, 107)

# DWARF's call-frame operations. The first three are the top two bits of a byte, whose others are an operand.
ADVANCE, OFFSET, RESTORE = 1, 2, 3
NOP, UNDEFINED, REMEMBER_STATE, RESTORE_STATE = 0, 7, 10, 11
DEFINE_FRAME, DEFINE_FRAME_REGISTER, DEFINE_FRAME_OFFSET = 12, 13, 14
LONG_ADVANCE_SIZES = {2: 1, 3: 2, 4: 4}


class Reader(io.BytesIO):
    def fixed(self, size):
        return int.from_bytes(self.read(size), "little")

    def leb128(self, is_signed=False):
        number, shift, byte = 0, 0, 0x80
        while byte & 0x80:
            byte = self.fixed(1)
            number, shift = number | (byte & 0x7F) << shift, shift + 7
        return number - (1 << shift) if is_signed and byte & 0x40 else number


class Tables:
    """The .debug_frame of an ELF file."""

    def __init__(self, path):
        with open(path, "rb") as file:
            image = file.read()
        start, flags, size, count, names = struct.unpack_from("<II6xHHH", image, 32)
        headers = [struct.unpack_from("<I12xII", image, start + size * index) for index in range(count)]
        self.return_bytes = 3 if flags & 0x7F in LARGE_ARCHITECTURES else 2
        self.functions = []
        for name, offset, size in headers:
            if image.startswith(b".debug_frame\0", headers[names][1] + name):
                self.read_entries(Reader(image[offset : offset + size]))

    def read_entries(self, section):
        commons, offset = {}, 0
        while length := section.fixed(4):
            entry = Reader(section.read(length))
            common = entry.fixed(4)
            if common == 0xFFFFFFFF:
                entry.fixed(1)  # the version
                while entry.fixed(1):  # the augmentation, a string
                    pass
                factors, _ = (entry.leb128(), entry.leb128(True)), entry.leb128()
                commons[offset] = factors, entry.read()
            elif start := entry.fixed(4):
                end, (factors, opening) = start + entry.fixed(4), commons[common]
                self.functions.append((start, end, factors, opening + entry.read()))
            offset = section.tell()

    def rules_at(self, address):
        """The function's start, the register and offset of the frame's address, and where registers are saved."""
        found = next((function for function in self.functions if function[0] <= address < function[1]), None)
        if not found:
            return None
        start, _, (code_factor, data_factor), program = found
        reader, at, base, offset, saved, remembered = Reader(program), start, None, 0, {}, []
        while at <= address and reader.tell() < len(program):
            code = reader.fixed(1)
            kind, operand = divmod(code, 64)
            if kind == ADVANCE:
                at += code_factor * operand
            elif kind == OFFSET:
                saved[operand] = data_factor * reader.leb128()
            elif kind == RESTORE:
                saved.pop(operand, None)
            elif code in LONG_ADVANCE_SIZES:
                at += code_factor * reader.fixed(LONG_ADVANCE_SIZES[code])
            elif code == UNDEFINED:
                saved.pop(reader.leb128(), None)
            elif code == REMEMBER_STATE:
                remembered.append((base, offset, dict(saved)))
            elif code == RESTORE_STATE:
                base, offset, saved = remembered.pop()
            elif code in (DEFINE_FRAME, DEFINE_FRAME_REGISTER, DEFINE_FRAME_OFFSET):
                base = base if code == DEFINE_FRAME_OFFSET else reader.leb128()
                offset = offset if code == DEFINE_FRAME_REGISTER else reader.leb128()
            elif code != NOP:
                return None
        return start, base, offset, saved


class FrameId:
    def __init__(self, stack, function):
        self.sp, self.pc = gdb.Value(stack), gdb.Value(function)


class Unwinder(gdb.unwinder.Unwinder):
    def __init__(self):
        super().__init__("avr-frames")
        self.tables = None
        gdb.events.new_objfile.connect(lambda _: setattr(self, "tables", None))

    def __call__(self, frame):
        if not frame.architecture().name().startswith("avr") or not gdb.current_progspace().filename:
            return None
        self.tables = self.tables or Tables(gdb.current_progspace().filename)
        # A call may be the last instruction of its function.
        rules = self.tables.rules_at(int(frame.read_register("PC2")) - (frame.level() > 0))
        if not rules or RETURN_ADDRESS not in rules[3]:
            return None
        start, base, offset, saved = rules
        if base == STACK_POINTER:
            address = int(frame.read_register("SP")) % 0x10000 + offset
        else:
            address = int(frame.read_register(base)) + 256 * int(frame.read_register(base + 1)) + offset

        def memory(offset, size):
            return bytes(gdb.selected_inferior().read_memory(DATA_ORIGIN + address + offset, size))

        def add(register, number):
            ty = frame.read_register(register).type
            caller.add_saved_register(register, gdb.Value(number.to_bytes(ty.sizeof, "little"), ty))

        # gdb names a frame by the address of its return address.
        caller = frame.create_unwind_info(FrameId(DATA_ORIGIN + address + 1 - self.tables.return_bytes, start))
        for register in range(33):
            add(register, memory(saved[register], 1)[0] if register in saved else int(frame.read_register(register)))
        add("SP", address)
        words = int.from_bytes(memory(saved[RETURN_ADDRESS], self.tables.return_bytes), "big")
        add("pc", words)
        add("PC2", 2 * words)
        return caller


gdb.unwinder.register_unwinder(None, Unwinder(), replace=True)
gdb.invalidate_cached_frames()
