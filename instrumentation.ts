/** `serve` creates the runtime before it starts Next.js. Under `next dev` nothing else does. */
export async function register(): Promise<void> {
  if (process.env.NODE_ENV === "development" && process.env.NEXT_RUNTIME === "nodejs") {
    const { laptopRuntime } = await import("@/lib/server/laptop");
    const { installRuntime } = await import("@/lib/server/runtime");
    const runtime = laptopRuntime({});
    installRuntime(runtime);
    runtime.monitor.listening(`http://127.0.0.1:${process.env.PORT ?? 3000}`);
  }
}
