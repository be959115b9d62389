//! The signing library's cryptography, from the library that TLS already uses.

use reqsign_core::crypto::CryptoProvider;
use reqsign_core::{Error, Result};
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use ring::{digest, hmac};
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;

#[derive(Debug)]
pub(super) struct Ring;

impl CryptoProvider for Ring {
    /// AWS names the files of its single sign-on cache by this hash.
    fn sha1(&self, input: &[u8]) -> Result<[u8; 20]> {
        Ok(sized(digest::digest(&digest::SHA1_FOR_LEGACY_USE_ONLY, input)))
    }

    fn sha256(&self, input: &[u8]) -> Result<[u8; 32]> {
        Ok(sized(digest::digest(&digest::SHA256, input)))
    }

    fn hmac_sha1(&self, _key: &[u8], _input: &[u8]) -> Result<[u8; 20]> {
        Err(Error::config_invalid("neither AWS nor Google signs with HMAC-SHA1"))
    }

    fn hmac_sha256(&self, key: &[u8], input: &[u8]) -> Result<[u8; 32]> {
        Ok(sized(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), input)))
    }

    fn rsa_pkcs1v15_sha256_sign(&self, private_key_pem: &[u8], message: &[u8]) -> Result<Vec<u8>> {
        let key = match PrivateKeyDer::from_pem_slice(private_key_pem) {
            Ok(PrivateKeyDer::Pkcs8(der)) => RsaKeyPair::from_pkcs8(der.secret_pkcs8_der()),
            Ok(PrivateKeyDer::Pkcs1(der)) => RsaKeyPair::from_der(der.secret_pkcs1_der()),
            _ => return Err(unusable()),
        };
        let key = key.map_err(|_| unusable())?;
        let mut signature = vec![0; key.public().modulus_len()];
        key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature)
            .map_err(|_| unusable())?;
        Ok(signature)
    }
}

fn sized<const BYTES: usize>(hash: impl AsRef<[u8]>) -> [u8; BYTES] {
    hash.as_ref().try_into().expect("each algorithm's output has a fixed size")
}

fn unusable() -> Error {
    Error::credential_invalid("`private_key` is not a usable RSA key")
}
