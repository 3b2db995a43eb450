package scope

import (
	"path"
	"strings"
)

// AutoImports maps the names of the packages that import themselves to paths.
var AutoImports = byName(standardLibrary + analysisPackages)

// standardLibrary has one package for each name: math/rand/v2, text/template,
// text/scanner and runtime/pprof win over their namesakes.
const standardLibrary = `
archive/tar archive/zip bufio bytes cmp compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib
container/heap container/list container/ring context crypto crypto/aes crypto/cipher crypto/des crypto/dsa
crypto/ecdh crypto/ecdsa crypto/ed25519 crypto/elliptic crypto/fips140 crypto/hkdf crypto/hmac crypto/hpke
crypto/md5 crypto/mlkem crypto/mlkem/mlkemtest crypto/pbkdf2 crypto/rc4 crypto/rsa crypto/sha1 crypto/sha256
crypto/sha3 crypto/sha512 crypto/subtle crypto/tls crypto/x509 crypto/x509/pkix database/sql
database/sql/driver debug/buildinfo debug/dwarf debug/elf debug/gosym debug/macho debug/pe debug/plan9obj
encoding encoding/ascii85 encoding/asn1 encoding/base32 encoding/base64 encoding/binary encoding/csv
encoding/gob encoding/hex encoding/json encoding/pem encoding/xml errors expvar flag fmt go/ast go/build
go/build/constraint go/constant go/doc go/doc/comment go/format go/importer go/parser go/printer go/token
go/types go/version hash hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash html image image/color
image/color/palette image/draw image/gif image/jpeg image/png index/suffixarray io io/fs io/ioutil iter log
log/slog log/syslog maps math math/big math/bits math/cmplx math/rand/v2 mime mime/multipart
mime/quotedprintable net net/http net/http/cgi net/http/cookiejar net/http/fcgi net/http/httptest
net/http/httptrace net/http/httputil net/mail net/netip net/rpc net/rpc/jsonrpc net/smtp net/textproto net/url
os os/exec os/signal os/user path path/filepath plugin reflect regexp regexp/syntax runtime runtime/coverage
runtime/debug runtime/metrics runtime/pprof runtime/trace slices sort strconv strings structs sync sync/atomic
syscall testing testing/cryptotest testing/fstest testing/iotest testing/quick testing/slogtest
testing/synctest text/scanner text/tabwriter text/template text/template/parse time unicode unicode/utf16
unicode/utf8 unique unsafe weak
`

const analysisPackages = `
github.com/bvtlab/bvtlab/bvt github.com/bvtlab/bvtlab/kernel/display github.com/bvtlab/bvtlab/kernel/display/check
golang.org/x/exp/constraints
gonum.org/v1/gonum/floats gonum.org/v1/gonum/floats/scalar gonum.org/v1/gonum/mat gonum.org/v1/gonum/optimize
gonum.org/v1/gonum/integrate gonum.org/v1/gonum/integrate/quad gonum.org/v1/gonum/interp gonum.org/v1/gonum/mathext
gonum.org/v1/gonum/diff/fd gonum.org/v1/gonum/dsp/fourier
gonum.org/v1/gonum/stat gonum.org/v1/gonum/stat/combin gonum.org/v1/gonum/stat/distmv
gonum.org/v1/gonum/stat/distuv gonum.org/v1/gonum/stat/sampleuv
gonum.org/v1/plot gonum.org/v1/plot/palette gonum.org/v1/plot/palette/moreland gonum.org/v1/plot/plotter
gonum.org/v1/plot/plotutil gonum.org/v1/plot/vg gonum.org/v1/plot/vg/draw
`

// namesakes holds the members of standard packages whose name gonum's take.
var namesakes = map[string]string{
	"draw.Draw": "image/draw", "draw.DrawMask": "image/draw", "draw.Drawer": "image/draw",
	"draw.FloydSteinberg": "image/draw", "draw.Image": "image/draw", "draw.Op": "image/draw",
	"draw.Over": "image/draw", "draw.Quantizer": "image/draw", "draw.RGBA64Image": "image/draw", "draw.Src": "image/draw",
	"palette.Plan9": "image/color/palette", "palette.WebSafe": "image/color/palette",
}

// byName indexes paths by package name. Of two with one name the later wins.
func byName(paths string) map[string]string {
	index := map[string]string{}
	for p := range strings.FieldsSeq(paths) {
		index[path.Base(strings.TrimSuffix(p, "/v2"))] = p
	}
	return index
}
