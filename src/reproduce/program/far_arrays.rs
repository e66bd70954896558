//! Declares, reads and checks a buffer whose elements lie far apart. Like the case, the program stores only its pieces.

use std::ops::Range;

use super::block::{Block, Variable};
use super::helpers::Helper;
use super::transcript::{InitialContents, RecordedBuffer};
use crate::api::call::BufferId;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::data::spread::{Spread, traps};
use crate::device::buffers::Role;

pub const FAR: &str = r#"
/* Only some ranges of a far array are used. Each range is a pair: its offset and its size, in bytes. */
struct ranges { const int64_t *pairs; size_t count, bytes; };
/* `pieces` hold `values`. `traps` hold NaN, around the array and where an offset lands that wraps at 32 bits. */
struct far_array { int is_on_host; const void *values; struct ranges pieces, traps; char *start; };

static void far_copy(const struct far_array *array, struct ranges ranges, char *packed, int is_upload) {
    for (const int64_t *pair = ranges.pairs; pair < ranges.pairs + 2 * ranges.count; packed += pair[1], pair += 2) {
        char *to = is_upload ? array->start + pair[0] : packed, *from = is_upload ? packed : array->start + pair[0];
        if (array->is_on_host) memcpy(to, from, pair[1]);
        else CHECK($Memcpy(to, from, pair[1], is_upload ? $MemcpyHostToDevice : $MemcpyDeviceToHost));
    }
}

static void *scatter(struct far_array *array, size_t before, size_t size) {
    void *memory = NULL;
    if (array->is_on_host ? !(memory = malloc(size)) : $Malloc(&memory, size) != $Success) {
        fprintf(stderr, "cannot allocate %zu bytes\n", size);
        exit(2);
    }
    array->start = (char *)memory + before;
    far_copy(array, array->traps, memset(malloc(array->traps.bytes), 0xff, array->traps.bytes), 1);
    far_copy(array, array->pieces, (char *)array->values, 1);
    CHECK($DeviceSynchronize());
    return array->start;
}
"#;

pub const GATHER: &str = r#"
static void *gather(const struct far_array *array, struct ranges ranges) {
    char *packed = malloc(ranges.bytes);
    far_copy(array, ranges, packed, 0);
    return packed;
}
"#;

pub const FAR_OFFSET: &str = r#"
/* Returns the offset in the array of item `i` of the packed `ranges`. Items have `size` bytes. */
static long long far_offset(struct ranges ranges, long long i, long long size) {
    const int64_t *pair = ranges.pairs;
    for (i *= size; i >= pair[1]; pair += 2) i -= pair[1];
    return (pair[0] + i) / size;
}
"#;

pub const CHECK_FAR: &str = r#"
/* Checks that `ranges` still hold `values`, or NaN if that is null. */
static void check_far(const char *name, const struct far_array *array, struct ranges ranges, const void *values) {
    const unsigned char *now = gather(array, ranges), *before = values;
    for (size_t i = 0; i < ranges.bytes; i++)
        if (now[i] != (before ? before[i] : 0xff) && wrong++ < 10)
            printf("byte %lld of %s was written\n", far_offset(ranges, i, 1), name);
}
"#;

/// Returns the name of the `struct far_array` that describes the array in `variable`.
fn description(variable: &Variable) -> String {
    format!("{}_far", variable.name)
}

impl Block<'_> {
    /// Declares a far buffer that holds `array`, and returns its variable.
    pub fn declare_far(&mut self, buffer: &RecordedBuffer, element: &str, array: &Array, spread: &Spread) -> Variable {
        self.body.helpers.insert(Helper::Far);
        let size = array.ty.size();
        let span = array.len() + spread.skipped();
        let (before, after) = self.margins(buffer, span);
        let pieces = spread.pieces(array.len(), size);
        let signed = |range: &Range<usize>| range.start as i64..range.end as i64;
        let margins = [-(before as i64)..0, signed(&(span * size..span * size + after))];
        let traps: Vec<_> = traps(&pieces).iter().map(signed).chain(margins).collect();
        let pieces: Vec<_> = pieces.iter().map(|piece| signed(&piece.in_memory)).collect();

        let values = self.declare_values(buffer.name, array).name;
        let pieces = self.declare_ranges(&format!("{values}_pieces"), &pieces);
        let traps = self.declare_ranges(&format!("{values}_traps"), &traps);
        let is_on_host = u8::from(buffer.location == PointerMode::Host);
        let prefix = if buffer.location == PointerMode::Host { "h" } else { "d" };
        let variable = Variable::array(self.new_name(&format!("{prefix}_{values}")), element);
        let far = description(&variable);
        self.body.line(&format!(
            "struct far_array {far} = {{{is_on_host}, {values}, {pieces}, {traps}, NULL}};"
        ));
        let total = before + span * size + after;
        self.body.line(&format!(
            "{element} *{} = scatter(&{far}, {before}, {total}ull);",
            variable.name
        ));
        variable
    }

    /// Declares the pairs of `ranges`, and returns the initialiser of their `struct ranges`.
    fn declare_ranges(&mut self, name: &str, ranges: &[Range<i64>]) -> String {
        let pairs: Vec<i64> = (ranges.iter().flat_map(|range| [range.start, range.end - range.start])).collect();
        let bytes: i64 = ranges.iter().map(|range| range.end - range.start).sum();
        let pairs = self.declare_values(name, &Array::from_integers(DataType::I64, pairs.into_iter()));
        format!("{{{}, {}, {bytes}}}", pairs.name, ranges.len())
    }

    /// Returns a host variable that holds the present contents of the pieces of the far `buffer`.
    pub fn download_far(&mut self, buffer: &RecordedBuffer, variable: &Variable, suffix: &str) -> Variable {
        self.body.helpers.insert(Helper::Gather);
        let name = self.new_name(&format!("{}_{suffix}", buffer.name));
        let far = description(variable);
        let element = &variable.element;
        self.body
            .line(&format!("{element} *{name} = gather(&{far}, {far}.pieces);"));
        Variable::array(name, element)
    }

    /// Writes the copy of the packed array `host` to the pieces of a far buffer.
    pub fn upload_far(&mut self, variable: &Variable, host: &str) {
        let far = description(variable);
        self.body
            .line(&format!("far_copy(&{far}, {far}.pieces, (char *){host}, 1);"));
        self.body.check(&format!("{}DeviceSynchronize()", self.body.runtime));
    }

    /// Returns an expression for the offset in a buffer of the stored element `i`.
    pub fn offset_of_element(&mut self, id: BufferId) -> String {
        let buffer = &self.session.buffers[id.number()];
        match (&buffer.contents, &self.variables[id.number()]) {
            (InitialContents::Far(..), Some(variable)) => {
                self.body.helpers.insert(Helper::FarOffset);
                format!("far_offset({}.pieces, i, {})", description(variable), buffer.ty.size())
            }
            _ => "i".into(),
        }
    }

    /// Writes the checks that no trap and no far input has changed, if the program looks for stray writes.
    pub fn check_far_arrays(&mut self) {
        for (buffer, variable) in self.session.buffers.iter().zip(&self.variables) {
            if self.body.has_margins
                && let (InitialContents::Far(..), Some(variable)) = (&buffer.contents, variable)
            {
                (self.body.helpers).extend([Helper::Gather, Helper::FarOffset, Helper::CheckFar]);
                let far = description(variable);
                let start = format!("check_far(\"{}\", &{far}", buffer.name);
                self.body.line(&format!("{start}, {far}.traps, NULL);"));
                if buffer.role == Role::Input {
                    self.body.line(&format!("{start}, {far}.pieces, {far}.values);"));
                }
            }
        }
    }
}
