//! The secret from which an assignment's hidden cases are drawn.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Any text will do, but only a `fresh` one is too long to search for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seed(String);

impl Seed {
    /// 122 bits of the operating system's randomness.
    pub fn fresh() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What `Recorder::record` takes. It says nothing of the secret, or of another exercise's seed.
    pub fn for_exercise(&self, id: &str) -> u64 {
        let digest = Sha256::digest(format!("{id}\n{}", self.0));
        u64::from_be_bytes(std::array::from_fn(|index| digest[index]))
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Seed(secret)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A change here would change the marks of every regrade.
    #[test]
    fn an_exercises_seed_is_the_start_of_the_sha_256_of_its_id_and_the_secret() {
        // printf 'hw1-mean\nsecret' | sha256sum
        assert_eq!(
            Seed("secret".into()).for_exercise("hw1-mean"),
            0x219da49bde19ad3c
        );
    }
}
