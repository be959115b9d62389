//! Encrypting an entry under its key.

use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SecureRandom, SystemRandom};

use crate::{Key, KeyBuilder};

/// What an entry is filed under. The key cannot be worked out from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EntryId(pub(crate) [u8; 16]);

impl EntryId {
    pub(crate) fn of(key: &Key) -> Self {
        let hash = KeyBuilder::new("label").add(key).finish();
        Self(std::array::from_fn(|index| hash.0[index]))
    }
}

fn cipher(key: &Key) -> Option<LessSafeKey> {
    UnboundKey::new(&AES_256_GCM, &key.0).ok().map(LessSafeKey::new)
}

/// The encrypted `content`, followed by its nonce.
pub(crate) fn encrypt(key: &Key, mut content: Vec<u8>) -> Option<Vec<u8>> {
    let mut random = [0; NONCE_LEN];
    SystemRandom::new().fill(&mut random).ok()?;
    let nonce = Nonce::assume_unique_for_key(random);
    cipher(key)?.seal_in_place_append_tag(nonce, Aad::empty(), &mut content).ok()?;
    content.extend(random);
    Some(content)
}

/// The content that [`encrypt`] was given; `None` if `encrypted` has been changed since.
pub(crate) fn decrypt(key: &Key, encrypted: &[u8]) -> Option<Vec<u8>> {
    let (ciphertext, nonce) = encrypted.split_last_chunk()?;
    let nonce = Nonce::assume_unique_for_key(*nonce);
    let mut content = ciphertext.to_vec();
    let length = cipher(key)?.open_in_place(nonce, Aad::empty(), &mut content).ok()?.len();
    content.truncate(length);
    Some(content)
}
