//! What every fitted model is kept in, so that loading checks its version and its parts.

use std::ops::Deref;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Saved<T>(pub(crate) T);

impl<T> Deref for Saved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A model whose parts must agree, or using it could panic.
#[cfg_attr(not(feature = "serde"), expect(dead_code))]
pub(crate) trait Consistent {
    fn is_consistent(&self) -> bool;
}

#[cfg(feature = "serde")]
mod format {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use telemetry_prep::itemset_core::FormatVersion;

    use super::{Consistent, Saved};

    #[derive(Serialize, Deserialize)]
    struct Versioned<T> {
        format_version: FormatVersion<1>,
        model: T,
    }

    impl<T: Serialize> Serialize for Saved<T> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            Versioned { format_version: FormatVersion, model: &self.0 }.serialize(to)
        }
    }

    impl<'de, T: Deserialize<'de> + Consistent> Deserialize<'de> for Saved<T> {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let Versioned::<T> { model, .. } = Versioned::deserialize(from)?;
            let damaged = || D::Error::custom("the model is damaged: its parts do not agree");
            model.is_consistent().then_some(Saved(model)).ok_or_else(damaged)
        }
    }
}
