// Starts the offline page, which carries its data and the site's modules as gzipped JSON.
// Not a module itself: an import map must be in place before the first of those loads.

(async ({ nonce }) => {
  const add = (properties) => document.head.appendChild(Object.assign(document.createElement("script"), { nonce, ...properties }));
  const addressOf = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

  const bytes = Uint8Array.from(atob(document.getElementById("packed").textContent), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { page, plotly, modules, entry } = await new Response(unpacked).json();

  const imports = Object.fromEntries(Object.entries(modules).map(([path, source]) => [path, addressOf(source)]));
  add({ type: "application/json", id: "page", textContent: page });
  add({ type: "importmap", textContent: JSON.stringify({ imports }) });
  add({ src: addressOf(plotly), onload: () => add({ type: "module", src: imports[entry] }) });
})(document.currentScript);
