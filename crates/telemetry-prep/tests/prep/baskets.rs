//! Baskets from files and from recordings.

use telemetry_prep::baskets::FrameBaskets;
use telemetry_prep::read::{Layout, Reader, Source};
use telemetry_prep::{Channel, Clock, CommandLog, Recording};

use crate::{assert_refused, file, labels};

fn read(text: &str) -> Vec<String> {
    labels(
        &Reader::default().baskets(file(text)).unwrap_or_else(|error| panic!("{text:?}: {error}")),
    )
}

#[test]
fn every_layout_gives_the_same_baskets() {
    let layouts = [
        "arc,ice\narc\nice,wear,arc,arc\n",
        "arc;ice;\r\narc;;\r\n\r\nice;wear;arc\r\n",
        "Faults of 2025,,\n,,\n\"arc\", \"ice\"\narc\nice, wear, arc\n",
        "item1,item2,item3\narc,ice,\narc,,\nice,wear,arc\n",
        "id,items\n1,arc,ice\n2,arc\n3,ice,wear,arc\n",
        "basket,item\n7,arc\n8,arc\n7,ice\n9,ice\n9,wear\n9,arc\n",
        "Product\tQuantity\tOrder ID\narc\t1\tA\nice\t2\tA\narc\t1\tB\nice\t1\tC\nwear\t1\tC\narc\t3\tC\n",
        "1,arc\n1,ice\n2,arc\n3,ice\n3,wear\n3,arc\n",
        "TID,Items\nT1,\"arc, ice\"\nT2,arc\nT3,\"ice,wear,arc\"\n",
        "Faults,Others,\nwear,ice,arc\n0,1,1\n0,0,1\n1,1,1\n",
        "Site,North\nbasket,item\n7,arc\n8,arc\n7,ice\n9,ice\n9,wear\n9,arc\n",
        "arc,ice,wear\n1,1,0\n1,0,0\n1,1,1\n",
        ",arc,ice,wear\n0,True,True,False\n1,True,False,False\n2,True,True,True\n",
        "id;arc;ice;wear\nA;x;x;\nB;x;;\nC;x;x;x\n",
        "@relation r\n@attribute arc {t}\n@attribute ice {t}\n@attribute wear {t}\n@data\nt,t,?\nt,?,?\nt,t,t\n",
    ];
    for text in layouts {
        assert_eq!(read(text), ["arc|ice", "arc", "arc|ice|wear"], "{text:?}");
    }
}

#[test]
fn a_blank_line_between_spaced_items_is_an_empty_basket() {
    assert_eq!(read("1 2\n\n2\n"), ["1|2", "", "2"]);
    let dat = |text: &str| Reader::default().baskets(Source::bytes("rig.dat", text));
    assert_eq!(labels(&dat("a b\n\n\"a b\"\n\n").unwrap()), ["a|b", "", "a b", ""]);
    assert_eq!(labels(&dat("\u{feff}1 2\r\n2\r\n").unwrap()), ["1|2", "2"]);
    assert_refused(dat("1 2\n2 x\n"), &["rig.dat", "line 2", "\"x\""]);
    assert_eq!(labels(&dat("# Rig 4, 2025\n\"T,1\" b\nb\n").unwrap()), ["T,1|b", "b"]);
    assert_eq!(labels(&dat("\n\n").unwrap()), ["", ""]);
    assert_refused(dat("1 2\n2,3\n"), &["line 2"]);
    assert_refused(dat(""), &["empty"]);
}

#[test]
fn lists_of_one_length_are_not_taken_for_a_table() {
    assert_eq!(read("a,b\na,c\nb,c\n"), ["a|b", "a|c", "b|c"]);
    assert_eq!(read("1,2,3\n0,1,2\n"), ["1|2|3", "0|1|2"]);
    let unclear = "mode,valve\nrun,open\nrun,shut\n";
    assert_refused(Reader::default().baskets(file(unclear)), &["--layout", "transactions table"]);
    assert_eq!(
        Reader::default().with_layout(Layout::Lists).baskets(file(unclear)).unwrap().len(),
        3
    );
    assert_eq!(read(&format!("mode,valve\n{}", "run,open\n".repeat(30)))[0], "mode=run|valve=open");
}

#[test]
fn unknown_is_not_absent() {
    for text in ["a,b\n1,1\n1,?\n0,0\n", "a,b=1\na,b=?\nc\n"] {
        let baskets = Reader::default().baskets(file(text)).unwrap();
        assert!(
            baskets.unknown().eq([(1, baskets.catalogue().find_attribute("b").unwrap())]),
            "{text:?}"
        );
        assert_eq!(labels(&baskets)[1], "a");
    }
}

#[test]
fn damaged_tables_are_not_read_as_lists() {
    let read = |text: &str| Reader::default().baskets(file(text));
    assert_refused(read("a,b,c\n1,0,1\n1,0\n0,1,1\n1,1,1\n"), &["line 3", "2 fields"]);
    assert_refused(read("a,b\n1,0\n1,maybe\n0,1\n1,1\n"), &["line 3", "maybe"]);
    assert_refused(read("basket,item\n1,a\n,b\n"), &["line 3", "no basket"]);
    assert_refused(
        read("order,product\n1,nut\n1,bolt\n2,nut\n2,bolt,M8\n"),
        &["line 5", "3 fields"],
    );
    assert_refused(read("basket,items\n1,a b\n2,a\n3,a b,c\n4,b\n"), &["line 4", "3 fields"]);
    assert_refused(read("basket  size  items\n1  3  a b\n"), &["line 2", "cut short"]);
}

#[test]
fn frames_hold_changes_and_commands_but_nothing_from_a_gap() {
    let clock =
        Clock::new((0..200).map(|frame| f64::from(frame + frame / 100 * 5000)).collect()).unwrap();
    let level = |frame: i32| {
        f64::from(frame % 2) * 0.1 + if (51..100).contains(&frame) { 28.0 } else { 0.0 }
    };
    let recording =
        Recording::new(clock, vec![Channel::new("bus", (0..200).map(level).collect())]).unwrap();
    let log = CommandLog::new([(49.5, "on"), (99.0, "off"), (900.0, "unseen")]).unwrap();
    let baskets = FrameBaskets::default().with_hold(1).apply(&recording, &log).unwrap();
    assert_eq!(labels(&baskets), ["command=on", "channel=bus|command=on", "command=off"]);
}

#[test]
fn a_header_or_ids_that_no_name_gives_away_are_not_items() {
    let layouts = [
        "V1,V2,V3\narc,ice\narc\nice,wear,arc\n",
        "0,1,2\narc,ice\narc\nice,wear,arc\n",
        "T7,arc,ice\nT8,arc\nT12,ice,wear,arc\n",
        "run,fault1,fault2,fault3\n1,arc,ice\n2,arc\n3,ice,wear,arc\n",
    ];
    for text in layouts {
        assert_eq!(read(text), ["arc|ice", "arc", "arc|ice|wear"], "{text:?}");
    }
    let many = "arc,ice\narc\nice,wear,arc\n".repeat(7);
    assert_eq!(read(&format!("first,second,third\n{many}")), read(&many));
    let kept = Reader::default().with_layout(Layout::Lists).baskets(file(layouts[2])).unwrap();
    assert_eq!(labels(&kept)[1], "T8|arc");
}

#[test]
fn a_header_or_ids_that_may_be_items_are_pointed_out() {
    let text = "first,second,third\narc,ice\narc\n";
    let baskets = Reader::default().baskets(file(text)).unwrap();
    assert!(baskets.len() == 3 && baskets.notes()[0].contains("--header-line 1"));
    let headed = Reader::default().with_layout(Layout::Lists).with_header_line(1);
    assert_eq!(labels(&headed.baskets(file(text)).unwrap()), ["arc|ice", "arc"]);
    assert_eq!(read("e1,e2\ne3\ne3,e4\n").len(), 3);

    let numbers: String = (1..9).map(|id| format!("{id},{}\n", ["2,5", "5"][id % 2])).collect();
    assert_refused(Reader::default().baskets(file(numbers)), &["count up", "--layout lists"]);
}
