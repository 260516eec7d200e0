// cmake/bundle.mjs gives these files as base64.

declare module "*.wasm" {
  const base64: string;
  export default base64;
}

declare module "*.woff2" {
  const base64: string;
  export default base64;
}
