//! Which members a link takes, and `embar` against GNU `ar`.

use crate::{Folder, START, assembled};

fn members(name: &str) -> Folder {
    assembled(
        name,
        &[
            ("start", START),
            (
                "main",
                ".globl main; .weak optional; main: call one; mov $optional, %ecx; neg %ecx; adc $0, %eax; ret",
            ),
            ("one", ".globl one; one: call two; add $10, %eax; ret"),
            ("a_member_with_a_long_name", ".globl two; two: mov three, %eax; ret"),
            ("three", ".data; .globl three; three: .long 30; .comm shared, 4"),
            ("other_three", ".data; .globl three; three: .long 60"),
            ("optional", ".globl optional; optional: ret"),
        ],
    )
}

#[test]
fn the_order_of_archives_matters_only_between_rival_definitions() {
    let folder = members("order");
    folder.output(
        "ar rcs libx.a three.o optional.o one.o; ar rcS liby.a a_member_with_a_long_name.o
                   llvm-ar-19 --format=bsd rcs rival.a other_three.o",
    );
    for (arguments, status) in [
        ("start.o main.o libx.a liby.a", 40),
        ("-L. -ly -lx main.o start.o", 40),
        ("--start-group -l:liby.a -lx --end-group start.o main.o -L .", 40),
        ("rival.a libx.a liby.a start.o main.o", 70),
        ("libx.a rival.a liby.a start.o main.o", 40),
        ("libx.a liby.a start.o main.o other_three.o", 70),
        ("libx.a liby.a start.o main.o -u optional", 41),
        ("--whole-archive libx.a --no-whole-archive rival.a liby.a start.o main.o", 41),
    ] {
        assert_eq!(folder.link_and_run(arguments), format!("{status}\n"), "{arguments}");
    }
}

#[test]
fn embar_writes_the_bytes_that_gnu_ar_does() {
    let folder = members("same_bytes");
    folder.output("printf odd > odd.txt; cp odd.txt exactly_15_bytes; cp odd.txt just_15_bytes.x; mkdir sub; cp three.o sub/one.o");
    for (letters, files) in [
        ("rcs", ""),
        ("rc", "odd.txt"),
        ("rcs", "one.o a_member_with_a_long_name.o exactly_15_bytes just_15_bytes.x three.o"),
        ("-r", "sub/one.o main.o"),
        ("qc", "one.o"),
        ("d", "one.o odd.txt"),
        ("rS", "start.o"),
        ("s", ""),
    ] {
        folder.output(&format!(
            "embar {letters} ours.a {files}; ar {letters}D gnu.a {files}; cmp ours.a gnu.a"
        ));
        assert_eq!(folder.output("embar t gnu.a"), folder.output("ar t ours.a"));
    }
    folder.output(
        "embar rc twins.a one.o sub/one.o; ar rcD gnu_twins.a one.o sub/one.o; cmp twins.a gnu_twins.a",
    );
    folder.output("cd sub; embar x ../gnu.a; cmp three.o ../three.o; cmp a_member* ../a_member*.o");
    assert_eq!(folder.output("embar p gnu.a exactly_15_bytes"), "odd");
}

#[test]
fn embar_changes_nothing_when_it_fails() {
    let folder = members("embar_failures");
    let escaping = format!("!<arch>\n{:48}{:<10}`\n../escaped/\n{:48}{:<10}`\nxx", "//", 12, "/0", 2);
    std::fs::write(folder.0.join("escaping.a"), escaping).unwrap();
    folder.output("embar rc lib.a one.o; ar rcT thin.a one.o; head -c 100 one.o > cut.o");
    folder.fails_with("embar r lib.a main.o absent.o", "cannot read 'absent.o'");
    folder.fails_with("embar r lib.a cut.o", "lib.a: member 'cut.o': the file is damaged");
    folder.fails_with("embar r lib.a lib.a", "would overwrite the input");
    folder.fails_with("embar r main.o one.o", "main.o: the file is not an archive");
    folder.fails_with("embar d lib.a main.o", "lib.a: there is no member 'main.o'");
    folder.fails_with("embar x escaping.a", "the member '../escaped' has no plain file name");
    folder.fails_with("embar t thin.a", "thin archives are not supported");
    assert_eq!(folder.shell("embar rm lib.a").0, 2);
}
