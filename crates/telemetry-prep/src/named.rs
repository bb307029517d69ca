//! Settings that are chosen by name.

/// Gives a plain enum `Display` and `FromStr`, from each variant's name and any other spellings.
/// Letter case and padding do not count.
macro_rules! named {
    ($type:ident, $what:literal, $expected:literal, $($variant:ident = $name:literal $(| $other:literal)*,)+) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                to.pad(match self {
                    $($type::$variant => $name,)+
                })
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::PrepError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text.trim().to_lowercase().as_str() {
                    $($name $(| $other)* => Ok($type::$variant),)+
                    _ => Err($crate::PrepError::setting($what, text, $expected)),
                }
            }
        }
    };
}

pub(crate) use named;
