//! Files as particular tools write them.

use telemetry_prep::read::Reader;

use crate::{assert_refused, file, shown, wide};

#[test]
fn long_tables_get_a_column_for_each_tag() {
    let table = wide(
        "tag,time,value,quality\noil,0,61.5,good\npump,0,on,good\noil,1,62,good\npump,2,off,good\noil,1,63,good\n",
    );
    assert_eq!(shown(&table), ["time: 0|1|1|2", "oil: 61.5|62|63|?", "pump: on|?|?|off"]);
    let hosts = wide("name,time,host,value\ncpu,0,a,1\ncpu,0,b,2\ncpu,1,a,3\ncpu,1,b,4\n");
    assert_eq!(shown(&hosts), ["time: 0|1", "cpu a: 1|3", "cpu b: 2|4"]);
    let unnamed = wide("time,what,amount\n0,a,1\n0,b,2\n1,a,3\n1,b,4\n");
    assert_eq!(shown(&unnamed), ["time: 0|1", "a: 1|3", "b: 2|4"]);
    for text in [
        "time,mode,volts\n0,a,1\n1,b,2\n2,a,3\n",
        "time,signal,value\n0,0,1\n1,1,2\n",
        "time,machine,fault\n0,1,a\n0,2,b\n",
    ] {
        assert!(wide(text).notes().is_empty(), "{text:?} is not long");
    }
}

#[test]
fn wincc_logs_use_their_exact_times_and_validity() {
    let table = wide(
        "\"VarName\";\"TimeString\";\"VarValue\";\"Validity\";\"Time_ms\"\n\
         \"Level\";\"03/02/2025 12:00:00\";1,5;1;45691500002,8935\n\
         \"$RT_OFF$\";\"03/02/2025 12:00:01\";0;2;45691500011,5741\n\
         \"Level\";\"03/02/2025 18:00:00\";1,5;0;45691750000\n\
         \"$RT_COUNT$\";4;;;;\n",
    );
    assert_eq!(
        shown(&table),
        ["TimeString: 03/02/2025 12:00:00.25|03/02/2025 18:00:00", "Level: 1.5|?"]
    );
    assert_eq!(table.times("TimeString").unwrap()[1], 1_738_605_600.0);
}

#[test]
fn trend_exports_have_times_for_each_channel() {
    let table = wide(
        "Oil Time;Oil ValueY;Flow Time;Flow ValueY\n31.01.2025 08:00:00;1;31.01.2025 08:00:01;5\n31.01.2025 08:00:01;2;;\n",
    );
    assert_eq!(
        shown(&table),
        ["time: 31.01.2025 08:00:00|31.01.2025 08:00:01", "Oil: 1|2", "Flow: ?|5"]
    );
}

#[test]
fn grafana_cells_may_carry_units() {
    let table = wide(
        "sep=,\n\"Time\",\"load\",\"wait\",\"heap\"\n1738332309000,40.5%,900 ms,512 KiB\n1738332310000,7%,1.5 s,2 MiB\n1738332311000,,undefined,\n",
    );
    assert_eq!(shown(&table)[1..], ["load: 40.5|7|?", "wait: 0.9|1.5|?", "heap: 524288|2097152|?"]);
    assert_eq!(table.columns()[2].unit(), Some("s"));
}

#[test]
fn influx_tables_may_differ_in_columns_and_types() {
    let table = wide(
        "#group,false,false,false,false,true,true,true\n#datatype,string,long,dateTime:RFC3339,double,string,string,string\n\
         #default,_result,,,,,,\n,result,table,_time,_value,_field,_measurement,bay\n\
         ,,0,2025-01-31T08:00:00Z,1.5,flow,rig,1\n,,1,2025-01-31T08:00:00Z,2.5,flow,rig,2\n\n\
         #group,false,false,false,false,true,true\n#datatype,string,long,dateTime:RFC3339,string,string,string\n\
         #default,_result,,,,,\n,result,table,_time,_value,_field,_measurement\n,,2,2025-01-31T08:00:01Z,open,valve,rig\n",
    );
    assert_eq!(shown(&table)[1..], ["flow 1: 1.5|?", "flow 2: 2.5|?", "valve: ?|open"]);
    let pivoted = wide(
        ",result,table,_time,_measurement,flow,level\n,_result,0,2025-01-31T08:00:00Z,rig,1.5,7\n",
    );
    assert_eq!(shown(&pivoted)[1..], ["flow: 1.5", "level: 7"]);
}

#[test]
fn oscilloscopes_give_their_time_axis_in_many_ways() {
    let exports = [
        "X,CH1,Start,Increment,\nSequence,Volt,-1.0e-3,1.0e-3\n0,4.4,\n1,4.2,\n2,4,\n",
        "CH1(V),t0 = -0.001s, tInc = 0.001,\n4.4,,\n4.2,,\n4,,\n",
        "x-axis,1\nsecond,Volt\n-1.0E-03,+4.4E+00\n+0.0E+00,+4.2E+00\n+1.0E-03,+4.0E+00\n",
        "Model,M1\nRecord Length,3\nHorizontal Units,s\nSample Interval,0.001\n\nTIME,CH1\n-0.001,4.4\n0,4.2\n0.001,4\n",
        "Record Length,3,,-0.001,4.4,\nSource,CH1,,0,4.2,\n,,,0.001,4,\n",
        "Record Length,Analog:3\nVertical Units,CH1:V\nSource,CH1\nSecond,Volt\n-0.001,4.4\n0,4.2\n0.001,4\n",
    ];
    for export in exports {
        let recording = Reader::default().recording(file(export)).unwrap();
        assert_eq!(recording.times(), [-0.001, 0.0, 0.001], "{export}");
        assert_eq!(
            recording.channels().iter().map(|channel| channel.values()).collect::<Vec<_>>(),
            [[4.4, 4.2, 4.0]]
        );
    }
}

fn segment(clock: &str, rows: &str) -> String {
    format!(
        "\t\nChannels\t2\t\nSamples\t2\t2\nDate\t2025/01/31\t2025/01/31\nTime\t{clock}\t{clock}\n\
         Y_Unit_Label\tg\tV\nX0\t0,0E+0\t0,0E+0\nDelta_X\t0,5\t0,25\n***End_of_Header***\nX_Value\thum\tbus\tComment\n{rows}"
    )
}

pub(crate) fn measurement() -> String {
    let header = "LabVIEW Measurement\t\nSeparator\tTab\nDecimal_Separator\t,\nX_Columns\tNo\n***End_of_Header***\t\n";
    [
        header,
        &segment("08:00:00,0", "\t1,5\t28\tcold start\n\t2,5\t27\n"),
        &segment("08:00:02,0", "\t3,5\t26\n"),
    ]
    .concat()
}

#[test]
fn labview_segments_and_rates_share_one_clock() {
    let table = wide(measurement());
    assert_eq!(
        shown(&table),
        [
            "X_Value: 0|0.25|0.5|2",
            "hum: 1.5|?|2.5|3.5",
            "bus: 28|27|?|26",
            "Comment: cold start|?|?|?"
        ]
    );
    assert_eq!(table.columns()[1].unit(), Some("g"));
    let commas = "LabVIEW Measurement,\nSeparator,Comma\n***End_of_Header***,\nX_Value,a,X_Value,b,Comment\n0,1,0.5,2\n1,NaN,1,4\n";
    assert_eq!(shown(&wide(commas)), ["X_Value: 0|0.5|1", "a: 1|?|?", "b: ?|2|4"]);
    assert_refused(
        Reader::default().table(file(measurement().replace("27", "2x"))),
        &["line 17", "2x"],
    );
}

#[test]
fn arff_may_be_dense_or_sparse() {
    let header = "% A rig\n@RELATION rig\n@attribute 'oil temp' NUMERIC\n@attribute mode {idle, 'run, fast'}\n\
                  @attribute gear{1,2}\n@attribute day date \"dd/MM/yyyy\"\n@data\n";
    let table = wide(format!(
        "{header}61.5, 'run, fast', 2, 01/02/2025 % warm\n?,?,1,02/02/2025\n{{0 7, 3 03/02/2025}}\n"
    ));
    assert_eq!(
        shown(&table),
        [
            "oil temp: 61.5|?|7",
            "mode: run, fast|?|idle",
            "gear: 2|1|1",
            "day: 01/02/2025|02/02/2025|03/02/2025"
        ]
    );
    assert!(table.columns()[2].labels().is_some());
    assert_eq!(table.times("day").unwrap()[0], 1_738_368_000.0);
    assert_refused(
        Reader::default().table(file(format!("{header}1,walk,1,?\n"))),
        &["line 8", "walk", "mode"],
    );
    assert_refused(
        Reader::default().table(file(format!("{header}1,idle\n"))),
        &["line 8", "2 fields"],
    );
    for row in ["{0 7, 2}", "{0 7, 4 1}"] {
        let refused = Reader::default().table(file(format!("{header}{row}\n")));
        assert_refused(refused, &["line 8", "pairs"]);
    }
}
