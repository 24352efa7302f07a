#!/bin/bash
# Makes fixtures.json again with OpenSSL, so that the checks are tried on certificates that this project did not write.
set -euo pipefail
out="$(cd "$(dirname "$0")" && pwd)/fixtures.json"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
cd "$work"

CA='basicConstraints=critical,CA:TRUE'
SIGNS='keyUsage=critical,keyCertSign'
HOST='subjectAltName=DNS:hook.mesh.svc'
WEBHOOKS=subjectAltName=$(echo DNS:linkerd-{proxy-injector,sp-validator,policy-validator}.linkerd.svc | tr ' ' ,)

# make NAME KEY SIGNER EXTENSIONS [FLAGS OF openssl x509]
make() {
  case $2 in
    P-*) openssl genpkey -algorithm EC -pkeyopt "ec_paramgen_curve:$2" ;;
    RSA-*) openssl genpkey -quiet -algorithm RSA -pkeyopt "rsa_keygen_bits:${2#RSA-}" ;;
    *) openssl genpkey -algorithm "$2" ;;
  esac >"$1.key"
  local signer=(-CA "$3.crt" -CAkey "$3.key") extensions=()
  if [ "$3" = self ]; then signer=(-key "$1.key"); fi
  if [ -n "$4" ]; then tr ' ' '\n' <<<"$4" >extensions && extensions=(-extfile extensions); fi
  openssl req -new -utf8 -key "$1.key" -subj "${SUBJECT:-/CN=$1}" |
    openssl x509 -req -days 3650 "${signer[@]}" "${extensions[@]}" "${@:5}" -out "$1.crt" 2>/dev/null
}

make root P-256 self "$CA $SIGNS"
SUBJECT=/CN=root make impostor P-256 self "$CA $SIGNS"
make issuer P-256 root "$CA,pathlen:0 $SIGNS" -days 365
make plainIssuer P-256 root "$CA,pathlen:0 $SIGNS"
make middle P-256 root "$CA $SIGNS" -days 200
make underMiddle P-256 middle "$CA $SIGNS"
make underIssuer P-256 issuer "$CA $SIGNS"
make shortRoot P-256 self "$CA" -days 100
make underShortRoot P-256 shortRoot "$CA"
SUBJECT='/C=CH/O=Zürich+OU=Mesh/CN=rsaRoot/emailAddress=ca@example.com' make rsaRoot RSA-2048 self "$CA $SIGNS"
make underRsa P-256 rsaRoot "$CA"
make rsa3072Root RSA-3072 self "$CA"
make p384Root P-384 self "$CA"
make rsa4096Root RSA-4096 self "$CA $SIGNS" -sha512
make p521Root P-521 self "$CA" -sha512
make edRoot ED25519 self "$CA"
make pssRoot RSA-2048 self "$CA" -sigopt rsa_padding_mode:pss
make rsa1024Root RSA-1024 self "$CA"
make underRsa3072 P-256 rsa3072Root "$CA" -sha384
make underRsa4096 P-256 rsa4096Root "$CA" -sha512
make underP384 P-256 p384Root "$CA" -sha384
make underP521 P-256 p521Root "$CA" -sha512
make underEd P-256 edRoot "$CA"
make underPssRoot P-256 pssRoot "$CA"
make pssIssuer P-256 rsaRoot "$CA" -sigopt rsa_padding_mode:pss
make pssMiddle P-256 rsaRoot "$CA" -sigopt rsa_padding_mode:pss
make underPssMiddle P-256 pssMiddle "$CA"
make weakMiddle RSA-1024 root "$CA"
make underWeakMiddle P-256 weakMiddle "$CA"
make rsaMiddle RSA-2048 p384Root "$CA $SIGNS" -sha384
make underRsaMiddle P-256 rsaMiddle "$CA $SIGNS"
make serverRoot P-256 self "$CA extendedKeyUsage=serverAuth"
make underServerRoot P-256 serverRoot "$CA extendedKeyUsage=serverAuth,clientAuth"
make serverIssuer P-256 root "$CA extendedKeyUsage=serverAuth"
make underServerIssuer P-256 serverIssuer "$CA"
make anyIssuer P-256 root "$CA extendedKeyUsage=anyExtendedKeyUsage"
make sha512Issuer P-256 root "$CA" -sha512
make unsigningIssuer P-256 root "$CA keyUsage=digitalSignature"
make version1Root P-256 self ''
make underVersion1 P-256 version1Root "$CA"
make p521Issuer P-521 root "$CA"
make rsaIssuer RSA-2048 root "$CA"
make sha384Issuer P-256 root "$CA" -sha384
make clientIssuer P-256 root "$CA extendedKeyUsage=clientAuth"
make hook P-256 root "basicConstraints=CA:FALSE $HOST extendedKeyUsage=serverAuth" -days 365
make injector P-256 root 'subjectAltName=DNS:linkerd-proxy-injector.linkerd.svc,DNS:injector.example.com'
make rsaWebhooks RSA-2048 rsaRoot "$WEBHOOKS" -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest
make p384Webhooks P-384 self 'subjectAltName=DNS:*.linkerd.svc'
make underHook P-256 hook "$HOST"
make rsaHook RSA-2048 self "basicConstraints=CA:FALSE $HOST"
make wildcardHook P-256 root 'subjectAltName=DNS:*.mesh.svc'
SUBJECT=/CN=hook.mesh.svc make commonNameHook P-256 root 'basicConstraints=CA:FALSE'
make sha1Hook P-256 root "$HOST" -sha1
make edHook ED25519 root "$HOST"

openssl ec -in issuer.key -out issuer.sec1 2>/dev/null
openssl ec -in issuer.key -no_public -out issuer.bare 2>/dev/null
openssl ec -in issuer.key -aes128 -passout pass:test -out issuer.encryptedSec1 2>/dev/null
openssl pkey -in issuer.key -aes128 -passout pass:test -out issuer.encryptedPkcs8
openssl req -new -key issuer.key -subj /CN=issuer -out issuer.csr
openssl ecparam -name prime256v1 -out issuer.parameters
openssl x509 -in root.crt -text -out root.text
openssl ec -in p384Webhooks.key -out p384Webhooks.sec1 2>/dev/null
openssl ec -in underP384.key -out underP384.sec1 2>/dev/null
openssl rsa -in rsaWebhooks.key -traditional -out rsaWebhooks.pkcs1 2>/dev/null
openssl rsa -in rsaHook.key -traditional -out rsaHook.pkcs1 2>/dev/null

node -e '
  const all = { note: "PUBLIC TEST KEYS. Never use them in a cluster." };
  for (const file of fs.readdirSync(".").filter((name) => name.includes("."))) {
    const [name, part] = file.split(".");
    (all[name] ??= {})[part] = fs.readFileSync(file, "utf8");
  }
  console.log(JSON.stringify(all, null, 2));
' >"$out"
