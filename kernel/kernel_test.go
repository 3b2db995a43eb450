package kernel

import (
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
)

func TestConversations(t *testing.T) {
	// An outcome contains want, and starts with it if want starts with ^.
	type step struct{ msgType, content, want string }
	const run, recall = "execute_request", "history_request"
	for name, steps := range map[string][]step{
		"counting": {
			{run, `{}`, "execute_reply {execution_count:1,payload:[],status:ok,user_expressions:{}}"},
			{run, `{"code":"print a","store_history":false}`,
				"^execute_input {code:print a,execution_count:1}\nstream {name:stdout,text:a}"},
			{run, `{"code":"print a","silent":true}`, "^execute_reply {execution_count:1,"},
			{run, `{"code":"fail a","silent":true}`, "^execute_reply {ename:Failed,"},
			{run, `{"code":"fail a"}`, "error {ename:Failed,evalue:a,traceback:[Failed: a]}\n" +
				"execute_reply {ename:Failed,evalue:a,execution_count:2,status:error"},
			{run, `{}`, "execution_count:3,payload"},
		},
		"user expressions": {
			{run, `{"user_expressions":{"a":"bad","b":"1"}}`,
				"a:{ename:Failed,evalue:bad,status:error,traceback:[Failed: bad]}," +
					"b:{data:{text/plain:1},metadata:{},status:ok}"},
		},
		"bad requests": {
			{run, `{"code":1}`, "execution_count:0,status:error"},
			{run, `{"code":"panic on purpose"}`, "error {ename:InternalError"},
			{"debug_request", `{}`, "^debug_reply {ename:UnknownRequest"},
			{"kernel_info_request", `null`, "status:ok"},
		},
		"cursor": {
			{"complete_request", `{"code":"σ😀ab","cursor_pos":3}`, "cursor_end:3,cursor_start:0,matches:[σ😀a]"},
			{"complete_request", `{"code":"σ😀ab","cursor_pos":5}`, "cursor_end:4,"},
			{"complete_request", `{"code":"σ😀ab","cursor_pos":-1}`, "cursor_end:0,"},
			{"complete_request", `{"code":"σ😀ab"}`, "cursor_end:4,"},
			{"inspect_request", `{}`, "{data:{},found:false,metadata:{},status:ok}"},
		},
		"history": {
			{recall, `{"hist_access_type":"tail","n":5}`, "history:[]"},
			{run, `{"code":"a[0]"}`, "ok"}, {run, `{"code":"b\nc"}`, "ok"}, {run, `{"code":"a[0]"}`, "ok"},
			{recall, `{"hist_access_type":"tail","n":1,"output":true}`, "[[1,3,[a[0],]]]"},
			{recall, `{"hist_access_type":"range","start":1,"stop":2}`, "[[1,1,a[0]]]"},
			{recall, `{"hist_access_type":"range","start":-1,"stop":null}`, "[[1,3,a[0]]]"},
			{recall, `{"hist_access_type":"range","session":-1}`, "history:[]"},
			{recall, `{"hist_access_type":"search","pattern":"a[?]"}`, "[[1,1,a[0]],[1,3,a[0]]]"},
			{recall, `{"hist_access_type":"search","pattern":"*","unique":true}`, `[[1,2,b\nc],[1,3,a[0]]]`},
			{recall, `{"hist_access_type":"other"}`, "BadRequest"},
		},
		"comms": {
			{"comm_open", `{"comm_id":"x","target_name":"unknown"}`, "^comm_close {comm_id:x,data:{}}"},
			{run, `{"code":"open w","silent":true}`, "^comm_open"},
			{"comm_info_request", `{}`, "bvtlab-panel-w:{target_name:jupyter.widget}"},
			{"comm_info_request", `{"target_name":"other"}`, "comms:{}"},
			{"comm_msg", `{"comm_id":"bvtlab-panel-w/0","data":{"content":{"event":"click"}}}`, "text:draw_frame"},
		},
		"shutdown on shell": {
			{"shutdown_request", `{"restart":true}`, "\nshutdown_reply {restart:true,status:ok}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			for _, s := range steps {
				c.send(c.shell, s.msgType, s.content, nil)
				if got := c.outcome(s.msgType); !strings.Contains("^"+got, s.want) {
					t.Errorf("%s %s gave\n%s\nwant\n%s", s.msgType, s.content, got, s.want)
				}
			}
		})
	}
}

func TestPrompts(t *testing.T) {
	c := newClient(t)
	ask := func() []byte {
		c.send(c.shell, "execute_request", `{"code":"ask","allow_stdin":true}`, nil)
		return c.read(c.stdin).RawHeader
	}
	expect := func(want string) {
		t.Helper()
		if got := c.outcome("execute_request"); !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant %s", got, want)
		}
	}
	interrupted := ask()
	c.send(c.control, "interrupt_request", `{}`, nil)
	expect("context canceled")

	prompt := ask()
	c.send(c.stdin, "input_reply", `{"value":"late"}`, interrupted)
	c.send(c.stdin, "input_reply", `{"value":"answer"}`, prompt)
	expect("text:answer")

	ask()
	c.send(c.stdin, "input_reply", `{"value":"\u0004"}`, nil)
	expect("evalue:EOF")
}

func TestFailureAbortsWhatWasSentUnawares(t *testing.T) {
	start := time.Now()
	arrival := func(ms time.Duration, session, seconds string) *request {
		header := wire.Header{Session: session, Date: "2001-01-01T00:00:" + seconds + "Z"}
		return &request{Message: &wire.Message{Header: header}, received: start.Add(ms * time.Millisecond)}
	}
	f := &failure{arrival(0, "a", "00.990"), start.Add(20 * time.Millisecond)}
	for name, c := range map[string]struct {
		req  *request
		want bool
	}{
		"queued":              {arrival(10, "b", "30"), true},
		"on its way":          {arrival(50, "a", "00.995"), true},
		"after the reply":     {arrival(50, "a", "01.011"), false},
		"from another client": {arrival(50, "b", "00.995"), false},
		"a stopped clock":     {arrival(50, "a", "00.990"), false},
		"a clock of seconds":  {arrival(50, "a", "01"), false},
		"no date":             {arrival(50, "a", ""), false},
	} {
		if got := f.aborts(c.req); got != c.want {
			t.Errorf("%s: aborted is %v", name, got)
		}
	}
}
