// Every page works without this script. It adds "select all", and keeps live pages up to date.

const REFRESH_MS = 1000;

function selectedFindings(form) {
  return form.querySelectorAll('input[name="finding"]:checked').length;
}

function showSelection(form) {
  const count = selectedFindings(form);
  form.querySelector("[data-selected]").textContent = `${count} selected`;
  form.querySelector(".bulk").hidden = count === 0;
}

for (const form of document.querySelectorAll("form:has(.bulk)")) {
  const selectAll = form.querySelector("[data-select-all]");
  selectAll.closest("label").hidden = false;
  form.addEventListener("change", (event) => {
    if (event.target === selectAll) {
      for (const box of form.querySelectorAll('input[name="finding"]')) {
        box.checked = selectAll.checked;
      }
    }
    showSelection(form);
  });
  // Going back restores the ticks after the script has run.
  addEventListener("pageshow", () => showSelection(form));
  showSelection(form);
}

// A page about work under way has a part that says data-live="true", until that work ends.
let shown = document.querySelector('[data-live="true"]')?.outerHTML;

async function refresh() {
  const current = document.querySelector('[data-live="true"]');
  if (!current) return;
  if (!document.hidden) {
    try {
      const response = await fetch(location.href);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const latest = page.querySelector("[data-live]");
      if (response.redirected) return location.reload();
      if (latest && latest.outerHTML !== shown) {
        shown = latest.outerHTML;
        const focused = [...current.querySelectorAll("a, button")].indexOf(document.activeElement);
        current.replaceWith(latest);
        latest.querySelectorAll("a, button")[focused]?.focus({ preventScroll: true });
      }
    } catch {
      // The server may be restarting, so the next round tries again.
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

setTimeout(refresh, REFRESH_MS);
