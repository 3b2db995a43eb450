package session

import (
	"crypto/rand"
	"encoding/json"
)

// progress shows a line about a download or a long build in place of the last.
// It is a display that is emptied afterwards, since standard error would be saved
// with the notebook, and graders take it for a failure.
func (r *run) progress(line string) {
	if r.config.Progress != nil {
		r.config.Progress(line)
		return
	}
	if r.progressID == "" {
		r.progressID = rand.Text()
		r.showProgress("display_data", map[string]string{}) // a front end that cannot update a display shows nothing
	}
	r.progressShown = true
	r.showProgress("update_display_data", map[string]string{"text/plain": line + "…"})
}

// clearProgress empties the display, as the protocol cannot remove one.
func (r *run) clearProgress() {
	if r.progressShown {
		r.progressShown = false
		r.showProgress("update_display_data", map[string]string{})
	}
}

func (r *run) showProgress(messageType string, data map[string]string) {
	content, _ := json.Marshal(map[string]map[string]string{ // strings cannot fail
		"data": data, "metadata": {}, "transient": {"display_id": r.progressID},
	})
	r.front.Publish(Message{Type: messageType, Content: content})
}
