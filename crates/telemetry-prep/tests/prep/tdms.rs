//! TDMS files, put together from the format's description.

use telemetry_prep::read::Reader;

use crate::{assert_refused, file, shown, wide};

const METADATA: u32 = 0b0110;
const DATA: u32 = 0b1000;
const INTERLEAVED: u32 = 0b10_0000;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u32]), text.as_bytes()].concat()
}

fn number(name: &str, value: f64) -> Vec<u8> {
    [string(name), words(&[10]), value.to_le_bytes().into()].concat()
}

fn channel(name: &str, index: &[u32], properties: &[Vec<u8>]) -> Vec<u8> {
    [
        string(&format!("/'rig'/'{name}'")),
        words(index),
        words(&[properties.len() as u32]),
        properties.concat(),
    ]
    .concat()
}

fn segment(flags: u32, objects: &[Vec<u8>], data: &[u8]) -> Vec<u8> {
    let metadata = if objects.is_empty() {
        Vec::new()
    } else {
        [words(&[objects.len() as u32]), objects.concat()].concat()
    };
    let lead_in =
        words(&[flags, 4713, (metadata.len() + data.len()) as u32, 0, metadata.len() as u32, 0]);
    [b"TDSm", &*lead_in, &metadata, data].concat()
}

/// Two channels of 32-bit integers at different rates, in two segments.
fn waveforms() -> Vec<u8> {
    let fast = channel("fast", &[20, 3, 1, 2, 0], &[number("wf_increment", 0.1)]);
    let slow = channel("it''s slow", &[20, 3, 1, 1, 0], &[number("wf_increment", 0.2)]);
    [
        segment(METADATA | DATA, &[fast, slow], &words(&[1, 2, 7])),
        segment(DATA, &[], &words(&[3, 4, 8])),
    ]
    .concat()
}

#[test]
fn waveforms_of_two_rates_share_a_clock() {
    assert_eq!(
        shown(&wide(waveforms())),
        ["time: 0|0.1|0.2|0.3", "fast: 1|2|3|4", "it's slow: 7|?|8|?"]
    );
}

#[test]
fn data_may_be_interleaved_or_text() {
    let pair = ["a", "b"].map(|name| channel(name, &[20, 3, 1, 2, 0], &[]));
    let text = channel("mode", &[28, 0x20, 1, 2, 0, 15, 0], &[]);
    let strings = [&*words(&[4, 7]), b"idlerun"].concat();
    let bytes = [
        segment(METADATA | DATA | INTERLEAVED, &pair, &words(&[1, 5, 2, 6])),
        segment(METADATA | DATA, &[text], &strings),
    ];
    assert_eq!(shown(&wide(bytes.concat())), ["a: 1|2", "b: 5|6", "mode: idle|run"]);
}

#[test]
fn daqmx_samples_are_scaled() {
    let scale = [
        number("NI_Number_Of_Scales", 2.0),
        [string("NI_Scale[1]_Scale_Type"), words(&[0x20]), string("Linear")].concat(),
        number("NI_Scale[1]_Linear_Slope", 0.5),
        number("NI_Scale[1]_Linear_Y_Intercept", 1.0),
    ];
    // One scaler of 32-bit integers, 4 bytes into rows of 8.
    let volts = channel("volts", &[0x1269, u32::MAX, 1, 2, 0, 1, 5, 0, 4, 0, 0, 1, 8], &scale);
    assert_eq!(
        shown(&wide(segment(METADATA | DATA, &[volts], &words(&[0, 10, 0, 20])))),
        ["volts: 6|11"]
    );
}

#[test]
fn damage_is_reported() {
    let whole = waveforms();
    let cut = wide(&whole[..whole.len() - 6]);
    assert_eq!(shown(&cut)[1], "fast: 1|2|3");
    assert!(cut.notes()[0].contains("cut short"));
    assert_refused(
        Reader::default().table(file([&whole[..], &[7; 40]].concat())),
        &["byte", "damaged"],
    );
    for (index, byte) in
        (4..whole.len()).flat_map(|index| [0, 0x20, 0x7f, 0xff].map(|byte| (index, byte)))
    {
        let mut damaged = whole.clone();
        damaged[index] = byte;
        assert!(
            Reader::default().table(file(damaged)).ok().is_none_or(|table| table.row_count() < 100)
        );
    }
}
