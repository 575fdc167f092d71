// Behaviour that every page shares.

import "./forms.js";

// A page that the browser kept for its back button shows a state that may be past.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

document.cookie = `cognateweb_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// A link or key that is shown once.
document.addEventListener("htmx:afterSettle", () => {
  const secret = document.getElementById("secret");
  if (!secret) return;
  secret.select();
  const button = document.getElementById("copy-secret");
  button.hidden = !navigator.clipboard; // which only HTTPS and localhost have
  button.onclick = async () => {
    await navigator.clipboard.writeText(secret.value);
    button.textContent = "Copied";
  };
});
