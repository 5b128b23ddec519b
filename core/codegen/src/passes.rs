//! The code generator's optional passes, each of which can be switched off by name.

/// A pass that only improves the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Reaches neighbouring variables from one address.
    Anchors,
    /// Gives accesses at large offsets a nearer base.
    Bases,
    /// Keeps values across a call in the registers that the callee leaves alone.
    Callees,
    /// Trades registers so that more instructions have short encodings.
    Recolor,
    /// Lets blocks share the instructions that they end in.
    ShareTails,
    /// Drops moves that fill a register with what it holds already.
    Reloads,
    /// Orders blocks so that fewer need a jump.
    FallThrough,
    /// Makes routines of repeated instructions.
    Outline,
    /// Sends a long branch by way of a nearer one to the same place.
    Relays,
    /// Lets neighbouring functions share literals.
    SharePools,
    /// Gives a last call a return of its own, so that it can be a jump.
    TailCalls,
    /// Builds the frame only on the paths that need it.
    ShrinkWrap,
}

impl Pass {
    const ALL: [(Self, &str); 12] = [
        (Self::Anchors, "anchors"),
        (Self::Bases, "bases"),
        (Self::Callees, "callees"),
        (Self::Recolor, "recolor"),
        (Self::ShareTails, "share-tails"),
        (Self::Reloads, "reloads"),
        (Self::FallThrough, "fall-through"),
        (Self::Outline, "outline"),
        (Self::Relays, "relays"),
        (Self::SharePools, "share-pools"),
        (Self::TailCalls, "tail-calls"),
        (Self::ShrinkWrap, "shrink-wrap"),
    ];

    /// The pass of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, known)| *known == name).map(|(pass, _)| *pass)
    }

    /// The names of all passes.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.iter().map(|(_, name)| *name)
    }
}

/// A set of passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passes(u16);

impl Passes {
    /// Adds one.
    pub fn insert(&mut self, pass: Pass) {
        self.0 |= 1 << pass as u16;
    }

    /// Whether it holds `pass`.
    pub fn contains(self, pass: Pass) -> bool {
        self.0 & 1 << pass as u16 != 0
    }
}
