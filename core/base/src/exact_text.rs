//! The functions of `<string.h>` that the compiler can work out for the library, given constant text.

/// Whether the library's function of this name is one of them.
pub fn is_known(name: &[u8]) -> bool {
    matches!(name, b"strlen" | b"strcmp" | b"strncmp")
}

/// What that function gives, if its `arguments` are constants: `text` reads one as a string without its zero byte,
/// and `count` as a size. An order is -1, 0 or 1.
pub fn apply<'text, Argument: Copy>(
    name: &[u8],
    arguments: &[Argument],
    text: impl Fn(Argument) -> Option<&'text [u8]>,
    count: impl Fn(Argument) -> Option<u128>,
) -> Option<i128> {
    Some(match (name, arguments) {
        (b"strlen", &[string]) => text(string)?.len() as i128,
        (b"strcmp", &[left, right]) => text(left)?.cmp(text(right)?) as i128,
        (b"strncmp", &[left, right, most]) => {
            let most = usize::try_from(count(most)?).unwrap_or(usize::MAX);
            text(left)?.iter().take(most).cmp(text(right)?.iter().take(most)) as i128
        }
        _ => return None,
    })
}
