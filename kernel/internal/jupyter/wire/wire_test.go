package wire

import (
	"bytes"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func newCodec(t testing.TB, key string) *Codec {
	t.Helper()
	c, err := NewCodec("hmac-sha256", key)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestDecodeRefuses(t *testing.T) {
	client, kernel := newCodec(t, "key"), newCodec(t, "key")
	from := func(c *Codec, content string) [][]byte {
		frames, _ := c.Encode([][]byte{[]byte("route")}, "execute_request", nil, nil, []byte(content))
		return frames
	}
	good := from(client, `{"code":"1"}`)
	if m, err := kernel.Decode(good); err != nil || string(m.Route[0]) != "route" || string(m.Content) != `{"code":"1"}` {
		t.Fatalf("got %v, %v", m, err)
	}
	for _, c := range []struct {
		name   string
		frames [][]byte
		want   string
	}{
		{"replay", good, "before"},
		{"replay by another route", good[1:], "before"},
		{"unsigned", from(newCodec(t, ""), "{}"), "signature"},
		{"other key", from(newCodec(t, "other"), "{}"), "signature"},
		{"altered", append(slices.Clone(good[:6]), []byte("{}")), "signature"},
		{"reflected", from(kernel, "{}"), "own"},
		{"broken JSON", from(client, "{"), "JSON"},
		{"not UTF-8", from(client, "\"\xff\""), "JSON"},
		{"short", good[:6], "missing"},
		{"no delimiter", good[2:], "missing"},
	} {
		if _, err := kernel.Decode(c.frames); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.name, err, c.want)
		}
	}
}

func TestEmptyKeyMeansUnsigned(t *testing.T) {
	frames, _ := newCodec(t, "").Encode(nil, "kernel_info_request", nil, []byte("null"), nil)
	m, err := newCodec(t, "").Decode(frames)
	if err != nil || len(frames[1]) != 0 || string(m.Metadata) != "{}" {
		t.Errorf("frames %q: %v", frames, err)
	}
}

// FuzzDecode reads its input as frames with a newline between them.
func FuzzDecode(f *testing.F) {
	for _, key := range []string{"", "another key"} {
		frames, _ := newCodec(f, key).Encode([][]byte{[]byte("route")}, "execute_request", nil, nil, []byte(`{"code":"1"}`))
		f.Add(bytes.Join(frames, []byte("\n")))
	}
	unsigned, signed, client := newCodec(f, ""), newCodec(f, "key"), newCodec(f, "")
	f.Fuzz(func(t *testing.T, data []byte) {
		frames := bytes.Split(data, []byte("\n"))
		if _, err := signed.Decode(frames); err == nil {
			t.Fatal("accepted without the key")
		}
		m, err := unsigned.Decode(frames)
		if err != nil {
			return
		}
		reply, _ := unsigned.Encode(m.Route, "reply", m.RawHeader, m.Metadata, m.Content)
		var parent Header
		if got, err := client.Decode(reply); err != nil || json.Unmarshal(got.Parent, &parent) != nil || parent != m.Header {
			t.Fatalf("the reply is malformed: %q: %v", reply, err)
		}
	})
}

func TestBadConnectionFiles(t *testing.T) {
	const ports = `"shell_port":1,"iopub_port":2,"stdin_port":3,"control_port":4,"hb_port":5`
	for text, want := range map[string]string{
		`{`:                         "not a connection file",
		`{` + ports + `}`:           "no key",
		`{"key":"","shell_port":1}`: "five ports",
		`{"key":"","curve_secretkey":"k",` + ports + `}`: "CurveZMQ",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadConnection(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestOnlyAStaleSocketFileIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	first, err := listenUnix("socket")
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat("socket"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is not private: %v, %v", info, err)
	}
	if _, err := listenUnix("socket"); err == nil {
		t.Error("took the socket of a live kernel")
	}
	first.(*net.UnixListener).SetUnlinkOnClose(false)
	_ = first.Close()
	second, err := listenUnix("socket")
	if err != nil {
		t.Fatal(err)
	}
	_ = second.Close()
	if err := os.WriteFile("notes", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := listenUnix("notes"); err == nil {
		t.Error("replaced an ordinary file")
	}
}
