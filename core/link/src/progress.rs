//! What a [`Library`](crate::Library) may know of a link that is still gathering its objects.

use embcc_obj::Object;

use crate::globals::Globals;
use crate::inputs::Inputs;
use crate::script::Assignment;

/// The link so far. Later views of one link only ever add to earlier ones.
pub struct Progress<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) globals: &'a Globals,
    pub(crate) provisions: &'a [&'a Assignment],
}

impl Progress<'_> {
    /// Each object in the order of loading, and whether it came from the library.
    pub fn objects(&self) -> impl Iterator<Item = (&Object<'_>, bool)> {
        self.inputs.objects.values().map(|file| (&file.object, file.origin.is_library()))
    }

    /// The symbols that no object need refer to: those of the command line, the script and shared libraries.
    pub fn roots(&self) -> impl Iterator<Item = &[u8]> {
        self.globals
            .roots
            .iter()
            .chain(&self.globals.named_by_libraries)
            .map(|name| self.globals.names.bytes(*name))
    }

    /// Whether anything refers to a symbol that it does not define itself.
    pub fn refers_to(&self, symbol: &str) -> bool {
        self.globals.names.find(symbol.as_bytes()).is_some_and(|name| self.globals.by_name[name].is_mentioned)
    }

    /// Whether the program has a version of its own: in an object, by its script or through `--wrap`.
    pub fn supplies(&self, symbol: &str) -> bool {
        self.globals.names.find(symbol.as_bytes()).is_some_and(|name| {
            !self.globals.is_open_to_archives(name)
                || self.globals.by_name[name].redirected_to.is_some()
                || self.provisions.iter().any(|provision| provision.symbol == name)
        })
    }
}
