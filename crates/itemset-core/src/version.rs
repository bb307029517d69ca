//! The format version that every saved result and model opens with.

/// Saves as `N`, and loads from nothing else.
///
/// It goes first in a saved form, so that a file of another version is named as such before its
/// other fields are misread.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct FormatVersion<const N: u32>;

#[cfg(feature = "serde")]
impl<const N: u32> serde::Serialize for FormatVersion<N> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(N)
    }
}

#[cfg(feature = "serde")]
impl<'de, const N: u32> serde::Deserialize<'de> for FormatVersion<N> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match u32::deserialize(from)? {
            found if found == N => Ok(FormatVersion),
            found => Err(serde::de::Error::custom(format!(
                "it has format version {found}, and this release reads version {N}; \
                 use the release that saved it, or make and save it again"
            ))),
        }
    }
}
