// The key that decisions need arrives once, in the address of the first page after signing in.
if (location.hash.startsWith("#key=")) {
  localStorage.setItem("key", location.hash.slice("#key=".length));
  history.replaceState(null, "", location.pathname + location.search);
}

document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method === "post") formData.set("key", localStorage.getItem("key"));
}, true);

// Once the daemon is gone, anything may be listening on its port, so nothing is asked again.
function disconnect() {
  document.body.classList.add("disconnected");
  document.getElementById("connection").textContent =
    "This page has lost the daemon and no longer updates. Run “assay open” for a new one.";
}

document.addEventListener("htmx:config:request", (event) => {
  const { sourceElement, request } = event.detail.ctx;
  if (document.body.classList.contains("disconnected")) return event.preventDefault();
  if (sourceElement.id === "live") {
    if (document.hidden) return event.preventDefault();
    request.action = location.pathname + location.search;
    request.headers["assay-shown"] = document.getElementById("main").dataset.version;
  } else {
    const query = new URLSearchParams([...request.body].filter(([, value]) => value));
    history.replaceState(null, "", `${location.pathname}${query.size ? "?" : ""}${query}`);
  }
});

document.addEventListener("htmx:before:response", (event) => {
  // Another daemon does not know this browser, and one that is stopping answers 503.
  if (![401, 403, 503].includes(event.detail.ctx.response.status)) return;
  event.preventDefault();
  disconnect();
});

document.addEventListener("htmx:error", ({ detail }) => detail.error instanceof TypeError && disconnect());

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.parentElement.querySelector("code, pre").textContent);
  target.textContent = "Copied";
  setTimeout(() => target.textContent = "Copy", 1500);
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});
