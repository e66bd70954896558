//! What a rocBLAS case may ask for beside its problem.

use crate::support::Sandbox;

#[test]
fn an_added_argument_changes_the_data_only_off_its_default() {
    let sandbox = Sandbox::new();
    let error_ratio = |added: &str, fields: &str| {
        let suite = format!(
            "Arguments: [{{function: c_char*64, category: c_char*64, N: c_int64, incx: c_int64, incy: c_int64}},
               {{a_type: c_int32}}]\nAdded arguments: [{added}]\n\
             Defaults: {{category: quick, a_type: 151, incx: 1, incy: 1, spare: 7}}\n\
             Tests: [{{function: dot, N: 50, {fields}}}]\n"
        );
        sandbox.write("suite.yaml", suite);
        let journal = sandbox.journal_of("--yaml suite.yaml", 0);
        journal.with_outcome("passed")[0]["error_ratio"].as_f64().unwrap()
    };
    let before = error_ratio("", "");
    assert!(before > 0.0);
    assert_eq!(error_ratio("spare: c_int32", ""), before);
    assert_eq!(error_ratio("spare: c_int32", "spare: 7"), before);
    assert_ne!(error_ratio("spare: c_int32", "spare: 8"), before);
    assert_eq!(error_ratio("{N: c_int64, no_default: c_int32}", ""), before);
}
