//! What the platforms supply.

use crate::ecosystem::Words;

static NODE_MODULES: Words = Words::new(
    "\
    assert assert/strict async_hooks buffer child_process cluster console constants crypto \
    dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector \
    inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring readline \
    readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers \
    timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib",
);

static GLOBALS: Words = Words::new(
    "\
    AbortController AbortSignal AggregateError Array ArrayBuffer ArrayBufferLike ArrayBufferView \
    ArrayLike AsyncGenerator AsyncIterable AsyncIterableIterator AsyncIterator Atomics Awaited BigInt BigInt64Array \
    BigUint64Array Blob Boolean Buffer Bun Capitalize ConstructorParameters CustomEvent DOMException DataView Date \
    Deno Document Element Error EvalError Event EventTarget Exclude Extract File FileReader FinalizationRegistry \
    Float32Array Float64Array FormData Function Generator Headers Image Infinity InstanceType Int16Array Int32Array \
    Int8Array IntersectionObserver Intl Iterable IterableIterator Iterator IteratorResult JSON JSX KeyboardEvent \
    Lowercase Map Math MessageChannel MessageEvent MouseEvent MutationObserver NaN NoInfer Node NodeJS NonNullable \
    Number Object Omit Parameters Partial Pick PointerEvent Promise PromiseLike PropertyDescriptor PropertyKey Proxy \
    RangeError ReadableStream Readonly ReadonlyArray ReadonlyMap ReadonlySet Record ReferenceError Reflect RegExp \
    RegExpExecArray RegExpMatchArray Request RequestInit Required ResizeObserver Response ReturnType Set \
    SharedArrayBuffer String Symbol SyntaxError TemplateStringsArray TextDecoder TextEncoder ThisType \
    TransformStream TypeError URIError URL URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray \
    Uncapitalize Uppercase WeakMap WeakRef WeakSet WebAssembly WebSocket Window Worker WritableStream XMLHttpRequest \
    exports module \
    __dirname __filename afterAll afterEach alert atob beforeAll beforeEach bigint btoa cancelAnimationFrame \
    clearImmediate clearInterval clearTimeout console crypto decodeURI decodeURIComponent describe document \
    encodeURI encodeURIComponent eval expect fetch getComputedStyle history isFinite isNaN it jest localStorage \
    location navigator parseFloat parseInt performance process queueMicrotask requestAnimationFrame require \
    sessionStorage setImmediate setInterval setTimeout structuredClone test vi \
    arguments globalThis window global self undefined expectTypeOf assertType DOMRect EventSource BodyInit HeadersInit \
    defineProps defineEmits defineExpose defineModel defineOptions defineSlots withDefaults \
    $state $derived $effect $props $bindable $inspect $host $$props $$restProps $$slots DragEvent FocusEvent \
    TouchEvent InputEvent WheelEvent ClipboardEvent",
);

pub(super) fn is_node_module(specifier: &str) -> bool {
    NODE_MODULES.contains(specifier)
}

pub(super) fn is_global(name: &str) -> bool {
    GLOBALS.contains(name) || (name.ends_with("Element") && (name.starts_with("HTML") || name.starts_with("SVG")))
}
