//! Edits to a valid model's JSON. Random bytes would seldom get past the syntax.

use arbitrary::{Result, Unstructured};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Loads `saved` after up to four edits. A model that loads must save and load again unchanged.
pub fn load<T>(saved: &Value, input: &mut Unstructured<'_>) -> Option<T>
where
    T: Serialize + DeserializeOwned + PartialEq,
{
    let mut saved = saved.clone();
    for _ in 0..input.int_in_range(1..=4).ok()? {
        edit(&mut saved, input).ok()?;
    }
    let model = T::deserialize(&saved).ok()?;
    let again = T::deserialize(serde_json::to_value(&model).unwrap());
    // A number too large for an `f32` loads as infinity, which JSON cannot hold.
    assert!(again.ok().is_none_or(|again| again == model));
    Some(model)
}

/// Walks down to a value, and changes it.
fn edit(value: &mut Value, input: &mut Unstructured<'_>) -> Result<()> {
    match value {
        Value::Object(fields) if !fields.is_empty() && input.ratio(15, 16)? => {
            let field = input.choose_index(fields.len())?;
            return edit(fields.values_mut().nth(field).unwrap(), input);
        }
        Value::Array(items) if !items.is_empty() => {
            let (at, last) = (input.choose_index(items.len())?, items.len() - 1);
            match input.int_in_range(0..=11)? {
                0 => items.truncate(at),
                1 => drop(items.remove(at)),
                2 => items.insert(at, items[at].clone()),
                3 => items.swap(at, last),
                4 => {
                    edit(&mut items[at], input)?;
                    *items = vec![items[at].clone(); items.len()];
                }
                _ => return edit(&mut items[at], input),
            }
        }
        Value::Number(number) => *value = other_number(number.as_u64(), input)?,
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => *text = input.arbitrary()?,
        Value::Null => *value = other_number(None, input)?,
        _ => *value = input.choose(&[Value::Null, json!([0]), json!([[]])])?.clone(),
    }
    Ok(())
}

fn other_number(whole: Option<u64>, input: &mut Unstructured<'_>) -> Result<Value> {
    const REALS: [f64; 9] = [0.0, -1.0, 0.5, 5e-324, 1e-30, 1e9, 3e38, f64::MAX, f64::MIN];
    Ok(match (whole, input.int_in_range(0..=3)?) {
        (Some(whole), 0) => json!(whole.wrapping_add_signed(input.arbitrary::<i8>()?.into())),
        (Some(_), 1) => json!(u64::MAX >> input.int_in_range(0..=63)?),
        (Some(_), 2) => json!(input.arbitrary::<u8>()?),
        (None, 0 | 1) => json!(input.choose(&REALS)?),
        _ => json!(input.arbitrary::<f64>()?),
    })
}
