//! Having `jsonwebtoken` check signatures with `ring`, which TLS already brings into the build.
//!
//! Only algorithms with a public key are offered, so no token can be signed with a known secret.

use jsonwebtoken::crypto::{CryptoProvider, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::{ErrorKind, Result};
use jsonwebtoken::signature::{Error, Verifier};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, DecodingKeyKind};
use ring::signature::{self, RsaPublicKeyComponents, UnparsedPublicKey};

static RING: CryptoProvider = CryptoProvider {
    signer_factory: |_, _| Err(ErrorKind::InvalidAlgorithm.into()),
    verifier_factory: verifier,
    key_utils: KeyUtils::new_unimplemented(),
};

pub(super) fn install() {
    // The only error is that it is installed already.
    let _ = RING.install_default();
}

enum PublicKey {
    Rsa(RsaPublicKeyComponents<Vec<u8>>, &'static signature::RsaParameters),
    Curve(UnparsedPublicKey<Vec<u8>>),
}

struct RingVerifier(Algorithm, PublicKey);

fn verifier(algorithm: &Algorithm, key: &DecodingKey) -> Result<Box<dyn JwtVerifier>> {
    let unsupported = Err(ErrorKind::InvalidAlgorithm.into());
    let key = match key.kind() {
        DecodingKeyKind::RsaModulusExponent { n, e } => {
            let parameters = match algorithm {
                Algorithm::RS256 => &signature::RSA_PKCS1_2048_8192_SHA256,
                Algorithm::RS384 => &signature::RSA_PKCS1_2048_8192_SHA384,
                Algorithm::RS512 => &signature::RSA_PKCS1_2048_8192_SHA512,
                Algorithm::PS256 => &signature::RSA_PSS_2048_8192_SHA256,
                _ => return unsupported,
            };
            // Some providers put a zero before the modulus, which ring refuses.
            let n = n.strip_prefix(&[0]).unwrap_or(n).to_vec();
            PublicKey::Rsa(RsaPublicKeyComponents { n, e: e.clone() }, parameters)
        }
        DecodingKeyKind::SecretOrDer(point) => {
            let curve: &dyn signature::VerificationAlgorithm = match (algorithm, key.family()) {
                (Algorithm::ES256, AlgorithmFamily::Ec) => &signature::ECDSA_P256_SHA256_FIXED,
                (Algorithm::ES384, AlgorithmFamily::Ec) => &signature::ECDSA_P384_SHA384_FIXED,
                (Algorithm::EdDSA, AlgorithmFamily::Ed) => &signature::ED25519,
                _ => return unsupported,
            };
            PublicKey::Curve(UnparsedPublicKey::new(curve, point.clone()))
        }
    };
    Ok(Box::new(RingVerifier(*algorithm, key)))
}

impl Verifier<Vec<u8>> for RingVerifier {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> std::result::Result<(), Error> {
        let outcome = match &self.1 {
            PublicKey::Rsa(key, parameters) => key.verify(parameters, message, signature),
            PublicKey::Curve(key) => key.verify(message, signature),
        };
        outcome.map_err(|_| Error::new())
    }
}

impl JwtVerifier for RingVerifier {
    fn algorithm(&self) -> Algorithm {
        self.0
    }
}
