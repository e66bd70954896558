//! Shortens hipSPARSE's enum labels to the spellings that case names use.

const IRREGULAR: &[(&str, &str)] = &[
    ("INDEX_BASE_ZERO", "0b"),
    ("INDEX_BASE_ONE", "1b"),
    ("OPERATION_NON_TRANSPOSE", "NT"),
    ("OPERATION_TRANSPOSE", "T"),
    ("OPERATION_CONJUGATE_TRANSPOSE", "CT"),
    ("DIAG_TYPE_NON_UNIT", "ND"),
    ("DIAG_TYPE_UNIT", "UD"),
    ("FILL_MODE_LOWER", "L"),
    ("FILL_MODE_UPPER", "U"),
    ("ACTION_SYMBOLIC", "sym"),
    ("ACTION_NUMERIC", "num"),
];

/// Returns the short form of `label`. A label that is not hipSPARSE's is returned unchanged.
pub fn short(label: &str) -> String {
    let Some(rest) = label.strip_prefix("HIPSPARSE_") else {
        return label.into();
    };
    if let Some((_, spelling)) = IRREGULAR.iter().find(|(long, _)| *long == rest) {
        return (*spelling).into();
    }
    let two_word_family = ["SOLVE_POLICY_", "HYB_PARTITION_"]
        .iter()
        .find_map(|family| rest.strip_prefix(family));
    let variant = two_word_family
        .or_else(|| Some(rest.split_once('_')?.1))
        .unwrap_or(rest);
    variant
        .replace("ALG_DEFAULT", "default")
        .replace("BLOCKED_ELL", "bell")
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_shorten_as_in_upstreams_names() {
        for (label, spelling) in [
            ("HIPSPARSE_SOLVE_POLICY_NO_LEVEL", "no_level"),
            ("HIPSPARSE_SPMM_BLOCKED_ELL_ALG1", "bell_alg1"),
            ("HIPSPARSE_SPMV_ALG_DEFAULT", "default"),
            ("HIPSPARSE_FORMAT_COO_AOS", "coo_aos"),
            ("HIPSPARSE_ORDER_COL", "col"),
            ("f32_c", "f32_c"),
        ] {
            assert_eq!(super::short(label), spelling);
        }
    }
}
