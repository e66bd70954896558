//! The HIP runtime, its kernel launcher and its run-time compiler.

use crate::device::call::choices;
use crate::device::function::{Api, Function, functions};
use crate::device::param::{CREATED, Choices, Element, Kind, Member, Param};

#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum CopyKind {
    ToDevice = 1,
    ToHost = 2,
    OnDevice = 3,
}
choices!(CopyKind);

pub const STREAM_NON_BLOCKING: i64 = 1;
pub const CAPTURE_GLOBAL: i64 = 0;
pub const CAPABILITY_MAJOR: i64 = 23;
pub const CAPABILITY_MINOR: i64 = 61;

/// Each function for a device's properties, the newest first, with the offset of `gcnArchName` in what it fills.
pub static PROPERTY_LAYOUTS: [(&Function, usize); 2] = [(&GET_PROPERTIES_R0600, 1160), (&GET_PROPERTIES, 396)];

const COPY_KINDS: Choices = Choices::new(
    ["hipMemcpyKind", "hipMemcpy"],
    ["cudaMemcpyKind", "cudaMemcpy"],
    &[Member::same("HostToDevice", 1), Member::same("DeviceToHost", 2), Member::same("DeviceToDevice", 3)],
);
const CAPTURE_MODES: Choices = Choices::new(
    ["hipStreamCaptureMode", "hipStreamCaptureMode"],
    ["cudaStreamCaptureMode", "cudaStreamCaptureMode"],
    &[Member::same("Global", CAPTURE_GLOBAL as i32)],
);
const ATTRIBUTES: Choices = Choices::new(
    ["hipDeviceAttribute_t", "hipDeviceAttributeComputeCapability"],
    ["cudaDeviceAttr", "cudaDevAttrComputeCapability"],
    &[
        Member::differing(CAPABILITY_MAJOR as u8, ("Major", CAPABILITY_MAJOR as i32), ("Major", 75)),
        Member::differing(CAPABILITY_MINOR as u8, ("Minor", CAPABILITY_MINOR as i32), ("Minor", 76)),
    ],
);

pub const INT_RESULT: Param = Param::pointer("result", Element::Int);
pub const DEVICE: Param = Param::int("device");
pub const PROPERTIES: Param = Param::pointer("properties", Element::Named("hipDeviceProp_t"));
pub const ATTRIBUTE: Param = Param::choice("attribute", &ATTRIBUTES);
pub const FREE: Param = Param::pointer("free", Element::Usize);
pub const TOTAL: Param = Param::pointer("total", Element::Usize);
pub const TARGET: Param = Param::pointer("target", Element::Void);
pub const SOURCE: Param = Param::pointer("source", Element::Void);
pub const BYTES: Param = Param::new("bytes", Kind::Usize);
pub const BYTE: Param = Param::int("byte");
pub const COPY_KIND: Param = Param::choice("kind", &COPY_KINDS);
pub const STREAM: Param = Param::object("stream", "hipStream_t").unchecked();
pub const FLAGS: Param = Param::new("flags", Kind::Unsigned);
pub const CAPTURE_MODE: Param = Param::choice("mode", &CAPTURE_MODES);
pub const GRAPH: Param = Param::object("graph", "hipGraph_t");
pub const GRAPH_FLAGS: Param = FLAGS.of_kind(Kind::Usize);
pub const EXECUTABLE: Param = Param::object("executable", "hipGraphExec_t");

pub const EVENT: Param = Param::object("event", "hipEvent_t");
pub const LATER_EVENT: Param = Param::object("later_event", "hipEvent_t");
pub const MILLISECONDS: Param = Param::pointer("milliseconds", Element::Float);
pub const TEXT: Param = Param::pointer("text", Element::Named("char"));
pub const NAME: Param = Param::pointer("name", Element::Named("char"));
pub const COUNT: Param = Param::int("count");
pub const HEADERS: Param = Param::pointer("headers", Element::Named("char*"));
pub const HEADER_NAMES: Param = Param::pointer("header_names", Element::Named("char*"));
pub const OPTIONS: Param = Param::pointer("options", Element::Named("char*"));
pub const PROGRAM: Param = Param::object("program", "hiprtcProgram");
pub const MODULE: Param = Param::object("module", "hipModule_t");
pub const KERNEL: Param = Param::object("kernel", "hipFunction_t");
/// Every dimension of the grid and the block but the block's first.
pub const SINGLE: Param = Param::new("single", Kind::Unsigned);
pub const THREAD_COUNT: Param = Param::new("threads", Kind::Unsigned);
pub const SHARED_BYTES: Param = Param::new("shared_bytes", Kind::Unsigned);
pub const KERNEL_ARGS: Param = Param::pointer("kernel_args", Element::Named("void*"));
pub const EXTRA: Param = Param::pointer("extra", Element::Named("void*"));

const fn runtime(name: &'static str, params: &'static [Param]) -> Function {
    Function::new(Api::Runtime, name, params)
}

const fn compiler(name: &'static str, params: &'static [Param]) -> Function {
    Function::new(Api::Compiler, name, params)
}

const fn module(name: &'static str, nvidia: &'static str, params: &'static [Param]) -> Function {
    Function::new(Api::Module, name, params).nvidia_name(nvidia)
}

functions! {
    GET_DEVICE_COUNT = runtime("hipGetDeviceCount", &[INT_RESULT]);
    SET_DEVICE = runtime("hipSetDevice", &[DEVICE]);
    GET_PROPERTIES_R0600 = runtime("hipGetDevicePropertiesR0600", &[PROPERTIES, DEVICE]);
    GET_PROPERTIES = runtime("hipGetDeviceProperties", &[PROPERTIES, DEVICE]);
    DEVICE_GET_ATTRIBUTE = runtime("hipDeviceGetAttribute", &[INT_RESULT, ATTRIBUTE, DEVICE]);
    DRIVER_GET_VERSION = runtime("hipDriverGetVersion", &[INT_RESULT]);
    GET_LAST_ERROR = runtime("hipGetLastError", &[]);
    DEVICE_SYNCHRONIZE = runtime("hipDeviceSynchronize", &[]);

    MEM_GET_INFO = runtime("hipMemGetInfo", &[FREE, TOTAL]);
    MALLOC = runtime("hipMalloc", &[CREATED.of_kind(Kind::Pointer(Element::Named("void*"))), BYTES]);
    FREE_MEMORY = runtime("hipFree", &[TARGET]);
    PIN = runtime("hipHostRegister", &[TARGET, BYTES, FLAGS]);
    MEMCPY = runtime("hipMemcpyAsync", &[TARGET, SOURCE, BYTES, COPY_KIND, STREAM]);
    MEMSET = runtime("hipMemsetAsync", &[TARGET, BYTE, BYTES, STREAM]);

    STREAM_CREATE = runtime("hipStreamCreateWithFlags", &[STREAM.created(), FLAGS]);
    STREAM_DESTROY = runtime("hipStreamDestroy", &[STREAM]);
    STREAM_SYNCHRONIZE = runtime("hipStreamSynchronize", &[STREAM]);
    BEGIN_CAPTURE = runtime("hipStreamBeginCapture", &[STREAM, CAPTURE_MODE]);
    END_CAPTURE = runtime("hipStreamEndCapture", &[STREAM, GRAPH.created()]);
    GRAPH_INSTANTIATE = runtime("hipGraphInstantiateWithFlags", &[EXECUTABLE.created(), GRAPH, GRAPH_FLAGS]);
    GRAPH_LAUNCH = runtime("hipGraphLaunch", &[EXECUTABLE, STREAM]);
    GRAPH_EXEC_DESTROY = runtime("hipGraphExecDestroy", &[EXECUTABLE]);
    GRAPH_DESTROY = runtime("hipGraphDestroy", &[GRAPH]);
    EVENT_CREATE = runtime("hipEventCreate", &[EVENT.created()]);
    EVENT_RECORD = runtime("hipEventRecord", &[EVENT, STREAM]);
    EVENT_ELAPSED = runtime("hipEventElapsedTime", &[MILLISECONDS, EVENT, LATER_EVENT]);
    EVENT_DESTROY = runtime("hipEventDestroy", &[EVENT]);

    CREATE_PROGRAM = compiler("hiprtcCreateProgram", &[PROGRAM.created(), TEXT, NAME, COUNT, HEADERS, HEADER_NAMES]);
    COMPILE_PROGRAM = compiler("hiprtcCompileProgram", &[PROGRAM, COUNT, OPTIONS]);
    GET_LOG_SIZE = compiler("hiprtcGetProgramLogSize", &[PROGRAM, TOTAL]);
    GET_LOG = compiler("hiprtcGetProgramLog", &[PROGRAM, TEXT]);
    GET_CODE_SIZE = compiler("hiprtcGetCodeSize", &[PROGRAM, TOTAL]).nvidia_name("nvrtcGetCUBINSize");
    GET_CODE = compiler("hiprtcGetCode", &[PROGRAM, TEXT]).nvidia_name("nvrtcGetCUBIN");

    MODULE_LOAD = module("hipModuleLoadData", "cuModuleLoadData", &[MODULE.created(), SOURCE]);
    MODULE_GET_FUNCTION = module("hipModuleGetFunction", "cuModuleGetFunction", &[KERNEL.created(), MODULE, NAME]);
    LAUNCH_KERNEL = module("hipModuleLaunchKernel", "cuLaunchKernel",
        &[KERNEL, SINGLE, SINGLE, SINGLE, THREAD_COUNT, SINGLE, SINGLE, SHARED_BYTES, STREAM, KERNEL_ARGS, EXTRA]);
}
