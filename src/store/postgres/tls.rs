//! TLS to PostgreSQL, with the meanings that libpq gives to `sslmode` and `sslrootcert`.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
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
        #[expect(
            deprecated,
            reason = "SSH and WebSockets use ring too, and the other provider is slow to build"
        )]
        let provider = Arc::new(crypto::ring::default_provider());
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
    const REMAKE: &str = "The recipes in PostgreSQL's manual make such certificates, which only older TLS \
        libraries accept. Make another with: openssl req -x509 -newkey rsa:2048 -nodes -days 365 \
        -subj /CN=HOST -addext subjectAltName=DNS:HOST -addext basicConstraints=CA:FALSE \
        -keyout server.key -out server.crt";

    let source = error.source()?;
    let inner = source.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
    let Some(fault) = inner.and_then(|inner| inner.downcast_ref::<rustls::Error>()) else {
        // The driver's errors have no kinds that can be matched.
        let is_off = source.to_string() == "server does not support TLS";
        return is_off.then(|| "it does not offer TLS. Set ssl = on there".to_owned());
    };
    let rustls::Error::InvalidCertificate(fault) = fault else { return Some(fault.to_string()) };
    let is = |kind: &str| format!("{fault:?}").contains(kind);
    Some(match fault {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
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
    })
}
