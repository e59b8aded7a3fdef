//! TLS to PostgreSQL, with the meanings that libpq gives to `sslmode` and `sslrootcert`.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use tokio::task::spawn_blocking;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::error::StoreError;

/// The system's root certificates, which are slow to read.
static SYSTEM_ROOTS: LazyLock<Arc<RootCertStore>> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    Arc::new(roots)
});

/// The value of `sslmode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

impl Mode {
    pub fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "disable" => Self::Disable,
            // `allow` differs only in trying without TLS first.
            "allow" | "prefer" => Self::Prefer,
            "require" => Self::Require,
            "verify-ca" => Self::VerifyCa,
            "verify-full" => Self::VerifyFull,
            _ => return None,
        })
    }
}

/// The certificates by one of which the database's must be signed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Roots {
    System,
    File(PathBuf),
}

#[derive(Clone)]
pub struct Tls {
    pub mode: Mode,
    /// If there are roots, the database's certificate is checked against them in every mode.
    pub roots: Option<Roots>,
    /// The files of our own certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Tls {
    pub fn driver_mode(&self) -> SslMode {
        match self.mode {
            Mode::Disable => SslMode::Disable,
            Mode::Prefer => SslMode::Prefer,
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
        }
    }

    /// Reads the files, which may have been renewed since the last connection.
    pub async fn connector(&self) -> Result<MakeRustlsConnect, StoreError> {
        let tls = self.clone();
        let config = spawn_blocking(move || tls.config()).await.map_err(io::Error::other)??;
        Ok(MakeRustlsConnect::new(config))
    }

    fn config(&self) -> Result<ClientConfig, StoreError> {
        let provider = Arc::new(provider());
        let verifier = Verifier {
            roots: self.roots.as_ref().map(Roots::read).transpose()?,
            checks_name: self.mode == Mode::VerifyFull,
            algorithms: provider.signature_verification_algorithms,
        };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let Some((certificate, key)) = &self.identity else {
            return Ok(builder.with_no_client_auth());
        };
        let secret = PrivateKeyDer::from_pem_file(key).map_err(unreadable("sslkey", key))?;
        builder
            .with_client_auth_cert(certificates("sslcert", certificate)?, secret)
            .map_err(unreadable("sslcert", certificate))
    }
}

#[expect(
    deprecated,
    reason = "SSH and WebSockets use ring too, and the other provider is slow to build"
)]
fn provider() -> CryptoProvider {
    crypto::ring::default_provider()
}

impl Roots {
    fn read(&self) -> Result<Arc<RootCertStore>, StoreError> {
        let Self::File(path) = self else { return Ok(Arc::clone(&SYSTEM_ROOTS)) };
        let mut roots = RootCertStore::empty();
        for certificate in certificates("sslrootcert", path)? {
            roots.add(certificate).map_err(unreadable("sslrootcert", path))?;
        }
        Ok(Arc::new(roots))
    }
}

fn certificates(
    parameter: &'static str,
    path: &Path,
) -> Result<Vec<CertificateDer<'static>>, StoreError> {
    let found =
        CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    match found.map_err(unreadable(parameter, path))? {
        none if none.is_empty() => {
            Err(unreadable(parameter, path)("it has no certificate in PEM form"))
        }
        found => Ok(found),
    }
}

fn unreadable<E: ToString>(parameter: &'static str, path: &Path) -> impl FnOnce(E) -> StoreError {
    move |cause| StoreError::TlsFile { parameter, path: path.to_owned(), cause: cause.to_string() }
}

/// Checks as much of the database's certificate as the URL asks for. The database must always prove that it has
/// the certificate's key, as channel binding rests on that.
#[derive(Debug)]
struct Verifier {
    roots: Option<Arc<RootCertStore>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let certificate = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(
                &certificate,
                roots,
                chain,
                now,
                self.algorithms.all,
            )?;
            if self.checks_name {
                verify_server_name(&certificate, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Says why a TLS handshake failed and what to do about it, or returns `None` if `error` is of another kind.
pub fn explain_failure(error: &tokio_postgres::Error) -> Option<String> {
    let source = error.source()?;
    match source.downcast_ref::<io::Error>().and_then(|error| error.get_ref()?.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(fault)) => Some(explain(fault)),
        Some(fault) => Some(fault.to_string()),
        // The driver's errors have no kinds that can be matched.
        None => (source.to_string() == "server does not support TLS")
            .then(|| "it does not offer TLS. Set ssl = on there".to_owned()),
    }
}

fn explain(fault: &CertificateError) -> String {
    const REMAKE: &str = "The recipes in PostgreSQL's manual make such certificates, which psql accepts and rustls \
        does not. Make another with: openssl req -x509 -newkey rsa:2048 -nodes -days 365 \
        -subj /CN=HOST -addext subjectAltName=DNS:HOST -addext basicConstraints=CA:FALSE \
        -keyout server.key -out server.crt";

    // rustls passes these on from its certificate library, whose type it does not export.
    let is = |kind: &str| format!("{fault:?}").contains(kind);
    match fault {
        CertificateError::UnknownIssuer | CertificateError::BadSignature | CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext { .. } => {
            "its certificate is not signed by sslrootcert, or by one of the system's roots if there is none. \
             Check the host, and give sslrootcert=FILE with the root certificate that your provider offers"
                .to_owned()
        }
        CertificateError::NotValidForNameContext { presented, .. } if presented.is_empty() => {
            format!("its certificate has no subjectAltName, and a common name does not count. {REMAKE}")
        }
        CertificateError::NotValidForNameContext { .. } => {
            format!("its {fault}. Use one of its names as the host, with hostaddr=ADDRESS if need be")
        }
        _ if is("CaUsedAsEndEntity") => {
            format!("its certificate is marked as an authority's (CA:TRUE), and not as a server's. {REMAKE}")
        }
        _ if is("UnsupportedCertVersion") => {
            format!("its certificate is of X.509 version 1, which has no subjectAltName. {REMAKE}")
        }
        _ => format!("its certificate is refused: {fault}"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Checks a certificate for `db.example` against a root. Both are from 2027, and last a hundred years.
    fn verdict(certificate: &str, root: &str, host: Option<&str>) -> String {
        let path = |name| PathBuf::from(format!("tests/fixtures/certificates/{name}.pem"));
        let verifier = Verifier {
            roots: Some(Roots::File(path(root)).read().unwrap()),
            checks_name: host.is_some(),
            algorithms: provider().signature_verification_algorithms,
        };
        let certificate = CertificateDer::from_pem_file(path(certificate)).unwrap();
        let name = ServerName::try_from(host.unwrap_or("unchecked")).unwrap();
        let now = UnixTime::since_unix_epoch(Duration::from_secs(2_000_000_000));
        match verifier.verify_server_cert(&certificate, &[], &name, &[], now) {
            Ok(_) => "accepted".to_owned(),
            Err(rustls::Error::InvalidCertificate(fault)) => explain(&fault),
            Err(other) => panic!("{other}"),
        }
    }

    #[test]
    fn each_refusal_says_why_and_the_advised_certificate_works() {
        let host = Some("db.example");
        for (certificate, root, host, expected) in [
            ("self-signed", "self-signed", None, "CA:TRUE"),
            ("version-1", "root", None, "version 1"),
            ("common-name", "root", host, "no subjectAltName"),
            ("common-name", "root", None, "accepted"),
            ("advised", "advised", host, "accepted"),
            ("advised", "advised", Some("other.example"), "only valid for"),
            ("advised", "root", None, "not signed by sslrootcert"),
        ] {
            let verdict = verdict(certificate, root, host);
            assert!(verdict.contains(expected), "{certificate}: {verdict}");
        }
    }
}
