//! The C functions and macros that a program starts with. Each is included only if it is used.

use super::far_arrays;
use crate::data::scalar::DataType;

/// A group of C definitions. They are written in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Check,
    Leaks,
    Load,
    ToDevice,
    Filled,
    Margins,
    Far,
    Gather,
    FarOffset,
    CheckFar,
    ToHost,
    Overwrite,
    Compare,
    CompareComplex,
    FromF16,
    FromBf16,
    Died,
}

impl Helper {
    /// The identifiers that the helpers and `main` use, and that a buffer's variable must therefore avoid.
    pub const NAMES: [&str; 28] = [
        "expect",
        "wrong",
        "load",
        "data_file",
        "to_device",
        "filled",
        "watched",
        "watching",
        "check_margins",
        "far_copy",
        "scatter",
        "gather",
        "far_offset",
        "check_far",
        "to_host",
        "overwrite",
        "repeat",
        "end_repeat",
        "compare",
        "compare_complex",
        "from_f16",
        "from_bf16",
        "died",
        "i",
        "member",
        "main",
        "argc",
        "argv",
    ];

    /// Returns the helper's C text. `runtime` is the prefix of the runtime's functions, which replaces each `$`.
    /// `poison` is the type whose NaN fills a margin.
    pub fn text(self, runtime: &str, poison: DataType) -> String {
        let text = match self {
            Self::Check => CHECK,
            Self::Load => LOAD,
            Self::ToDevice => TO_DEVICE,
            Self::Filled => FILLED,
            Self::Margins => MARGINS,
            Self::Far => far_arrays::FAR,
            Self::Gather => far_arrays::GATHER,
            Self::FarOffset => far_arrays::FAR_OFFSET,
            Self::CheckFar => far_arrays::CHECK_FAR,
            Self::ToHost => TO_HOST,
            Self::Overwrite => OVERWRITE,
            Self::Leaks => LEAKS,
            Self::Compare => COMPARE,
            Self::CompareComplex => COMPARE_COMPLEX,
            Self::FromF16 => FROM_F16,
            Self::FromBf16 => FROM_BF16,
            Self::Died => DIED,
        };
        text.replace("$poison", &format!("{:#x}ull", u64::from_ne_bytes(poison.poison())))
            .replace('$', runtime)
    }
}

const CHECK: &str = r#"
#define CHECK(call) expect((call), 0, #call)
#define EXPECT(status, call) expect((call), (status), #call)

static int wrong;

static void expect(int status, int expected, const char *call) {
    if (status == expected) return;
    fprintf(stderr, "%s\nreturned %d, expected %d\n", call, status, expected);
    exit(1);
}
"#;

const LEAKS: &str = r#"
/* Each repeat frees what this program allocated for it, so any growth is the library's. Use an idle GPU. */
enum { MAX_OWNED = 1024, REPEATS = 2048, MAX_LOST = 256 << 20 };
static void *owned_on_host[MAX_OWNED], *owned_on_device[MAX_OWNED];
static int host_count, device_count;

static inline void *own_on_host(void *address) { return owned_on_host[host_count++] = address; }
static inline int own_on_device(int status, void **address) { return owned_on_device[device_count++] = *address, status; }
#define malloc(bytes) own_on_host(malloc(bytes))
#define $Malloc(address, bytes) own_on_device($Malloc(address, bytes), address)

/* Returns 1 after the last repeat. The first half of the repeats fills any cache, and is not counted. */
static int end_repeat(int repeat) {
    static long long used[REPEATS][2];
    while (host_count) free(owned_on_host[--host_count]);
    while (device_count) CHECK($Free(owned_on_device[--device_count]));
    size_t free_bytes, total;
    CHECK($MemGetInfo(&free_bytes, &total));
    struct mallinfo2 heap = mallinfo2();
    long long *now = used[repeat], *halfway = used[repeat / 2];
    now[0] = total - free_bytes, now[1] = heap.uordblks + heap.hblkhd;
    int has_lost_much = repeat >= 8 && now[0] + now[1] - halfway[0] - halfway[1] > MAX_LOST;
    if (repeat < REPEATS - 1 && !has_lost_much) return 0;
    long long device = (now[0] - halfway[0]) / (repeat - repeat / 2), host = (now[1] - halfway[1]) / (repeat - repeat / 2);
    printf("each repeat loses %lld bytes of device memory and %lld of host memory\n", device, host);
    wrong += device > 0 || host >= 8;
    return 1;
}
"#;

const LOAD: &str = r#"
static const char *data_file = __FILE__ ".data";

static void *load(long long offset, size_t bytes) {
    FILE *file = fopen(data_file, "rb");
    void *data = malloc(bytes);
    if (!file || !data || fseek(file, offset, SEEK_SET) || fread(data, 1, bytes, file) != bytes) {
        fprintf(stderr, "cannot read %s; give its path as an argument\n", data_file);
        exit(2);
    }
    fclose(file);
    return data;
}
"#;

const TO_DEVICE: &str = r#"
static void *to_device(const void *host, size_t bytes) {
    void *device;
    CHECK($Malloc(&device, bytes));
    CHECK($Memcpy(device, host, bytes, $MemcpyHostToDevice));
    CHECK($DeviceSynchronize());
    return device;
}
"#;

const FILLED: &str = r#"
static void *filled(int byte, size_t bytes) {
    void *device = NULL;
    if (bytes) CHECK($Malloc(&device, bytes));
    if (bytes) CHECK($Memset(device, byte, bytes));
    CHECK($DeviceSynchronize());
    return device;
}
"#;

const MARGINS: &str = r#"
/* Each array lies between margins of signalling NaN. No call may change them, or an input. */
enum use { INPUT, OUTPUT };
static struct watched { const char *name; enum use use; char *device, *image; size_t start, end, size; } watched[1024];
static size_t watching;

static void *to_device(const char *name, enum use use, const void *host, size_t bytes, size_t before, size_t after) {
    size_t size = before + bytes + after;
    char *device, *image = malloc(size);
    for (size_t i = 0; i < size; i++) image[i] = (char)($poison >> i % 8 * 8);
    if (host) memcpy(image + before, host, bytes);
    CHECK($Malloc((void **)&device, size));
    CHECK($Memcpy(device, image, size, $MemcpyHostToDevice));
    CHECK($DeviceSynchronize());
    watched[watching++] = (struct watched){name, use, device, image, before, before + bytes, size};
    return device + before;
}

static void check_margins(void) {
    for (const struct watched *array = watched; array < watched + watching; array++) {
        char *now = malloc(array->size);
        CHECK($Memcpy(now, array->device, array->size, $MemcpyDeviceToHost));
        for (size_t i = 0; i < array->size; i++)
            if (now[i] != array->image[i] && (array->use == INPUT || i < array->start || i >= array->end) && wrong++ < 10)
                printf("byte %lld of %s was written\n", (long long)i - (long long)array->start, array->name);
    }
}
"#;

const TO_HOST: &str = r#"
static void *to_host(const void *device, size_t bytes) {
    void *host = malloc(bytes);
    CHECK($Memcpy(host, device, bytes, $MemcpyDeviceToHost));
    return host;
}
"#;

const OVERWRITE: &str = r#"
static void overwrite(void *device, const void *host, size_t bytes) {
    CHECK($Memcpy(device, host, bytes, $MemcpyHostToDevice));
    CHECK($DeviceSynchronize());
}
"#;

const COMPARE: &str = r#"
static void compare(const char *name, size_t i, double got, double expected, double bound) {
    if (got == expected || fabs(got - expected) <= bound || isinf(bound) || (isnan(got) && isnan(expected))) return;
    if (wrong++ < 10) printf("%s[%zu] is %.17g, expected %.17g within %g\n", name, i, got, expected, bound);
}
"#;

const COMPARE_COMPLEX: &str = r#"
static void compare_complex(const char *name, size_t i, double re, double im, double want_re, double want_im, double bound) {
    if (hypot(re - want_re, im - want_im) <= bound || isinf(bound) || (isnan(re + im) && isnan(want_re + want_im))) return;
    if (wrong++ < 10) printf("%s[%zu] is %.17g%+.17gi, expected %.17g%+.17gi within %g\n", name, i, re, im, want_re, want_im, bound);
}
"#;

const FROM_F16: &str = r#"
static double from_f16(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY) : ldexp(fraction + (exponent ? 1024 : fraction), exponent - 25);
    return bits >> 15 ? -size : size;
}
"#;

const FROM_BF16: &str = r#"
static double from_bf16(uint16_t bits) {
    union { uint32_t bits; float value; } wide = {(uint32_t)bits << 16};
    return wide.value;
}
"#;

const DIED: &str = r#"
static void died(int number) {
    fprintf(stderr, "stopped by signal %d\n", number);
    _Exit(1);
}
"#;
