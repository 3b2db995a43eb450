// Reloads the page when the site has changed, and shows how the build is going.
(() => {
  "use strict";
  const { version } = document.currentScript.dataset;
  const notice = document.createElement("pre");
  notice.id = "_notice";
  notice.setAttribute("role", "alert");
  notice.style.cssText = `position: fixed; inset: auto 0 0; z-index: 9; max-height: 50vh; margin: 0; padding: 0.8rem 1.5rem;
    overflow: auto; color: #fff; white-space: pre-wrap`;
  notice.hidden = true;
  document.body.append(notice);

  // A browser allows six connections to one host, so a tab out of sight gives up its own.
  let events;
  function follow() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/.events");
    events.onmessage = ({ data }) => {
      const state = JSON.parse(data);
      if (state.version !== version) location.reload();
      notice.textContent = state.error || (state.busy ? "Running the cells…" : "");
      notice.style.background = state.error ? "#8f2410" : "#0b62a4";
      notice.hidden = !notice.textContent;
    };
  }
  document.addEventListener("visibilitychange", follow);
  follow();
})();
