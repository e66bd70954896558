//! A call or a record as a log gives it, in the names of our fields.

#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    Trace,
    Bench,
    Profile,
    /// `GetParam()`, with its text.
    Record(String),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub notation: Notation,
    /// In the log's order, without quotes.
    pub fields: Vec<(String, String)>,
}

impl Call {
    pub fn new(notation: Notation) -> Self {
        Self {
            notation,
            fields: Vec::new(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(own, _)| own == key)
            .map(|(_, value)| value.as_str())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn function(&self) -> &str {
        self.get("function").unwrap_or_default()
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let place = self.fields.iter().position(|(own, _)| own == key)?;
        Some(self.fields.remove(place).1)
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.take(key);
        self.fields.push((key.into(), value.into()));
    }

    pub fn set_if_absent(&mut self, key: &str, value: &str) {
        if !self.has(key) {
            self.set(key, value);
        }
    }

    /// Whether it gives both keys, with different values.
    pub fn tells_apart(&self, first: &str, second: &str) -> bool {
        self.get(first)
            .zip(self.get(second))
            .is_some_and(|(first, second)| first != second)
    }

    /// As `set`, for a key and a value in any of the spellings of rocBLAS and of the old programs.
    pub fn set_logged(&mut self, key: &str, value: &str) {
        let key = match key.trim_start_matches('-') {
            "m" | "sizem" => "M",
            "n" | "sizen" => "N",
            "k" | "sizek" => "K",
            "kl" => "KL",
            "ku" => "KU",
            "trans" | "transa" | "transposeA" => "transA",
            "transb" | "transposeB" => "transB",
            "batch" => "batch_count",
            "stride_A" | "bsa" | "stride_d1" => "stride_a",
            "stride_B" | "stride_d2" => "stride_b",
            "stride_C" | "stride_cosine" | "stride_param" => "stride_c",
            "stride_sine" => "stride_d",
            "bsinvA" => "stride_invA",
            "computeType" => "compute_type",
            "geam_ex_op" => "geam_op",
            "workspace" => "user_allocated_workspace",
            "numeric_boost" => "numericboost",
            other => other,
        };
        let value = match (key, value) {
            // rocBLAS has no word for a type of -1, nor for several flags at once.
            ("compute_type" | "flags", "invalid") => return,
            // rocBLAS 5.2 misspells it.
            (_, "i_r32") => "i32_r",
            ("flags", "none") | ("math_mode", "default_math" | "rocblas_default_math") => "0",
            ("math_mode", "xf32_xdl_math_op" | "rocblas_xf32_xdl_math_op") => "1",
            ("flags", "pack_int8x4") => "1",
            ("flags", "use_cu_efficiency") | ("api", "FORTRAN") => "2",
            ("api", "FORTRAN_64") => "3",
            ("flags", "fp16_alt_impl") | ("api", "INTERNAL") => "4",
            ("api", "INTERNAL_64") => "5",
            ("flags", "check_solution_index") => "8",
            ("flags", "fp16_alt_impl_round" | "fp16_alt_impl_rnz") => "16",
            ("flags", "stochastic_rounding") => "32",
            _ => value,
        };
        self.set(key, value);
    }
}
