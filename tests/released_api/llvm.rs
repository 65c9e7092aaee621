use crate::*;

released! { llvm:
    const VERSION: &'static str;
    const MAJOR: u32;
    struct Workspace { .. }
    impl Workspace: Default;
    impl Workspace {
        fn analyze(&'a Self, Function) -> Analyses<'a>;
        fn run_passes(&Self, Function, &str);
    }
    enum Place { Function, Result, Parameter(usize) }
    impl Place: Copy, Send, Sync;
    enum RemarkKind { Done, Missed, Fact }
    impl RemarkKind: Copy, Debug, Eq, Hash, Send, Sync;
    struct Module { .. }
    impl Module: Copy, Debug, Eq;
    impl Module {
        fn report_error(Self, &str);
        fn report_warning(Self, &str);
        fn source_name(Self) -> String;
        fn aliases(Self) => Value;
        fn of(&inkwell::module::Module<'_>) -> Self;
        fn triple(Self) -> String;
        fn functions(Self) => Function;
        fn function(Self, &str) -> Option<Function>;
        fn globals(Self) => Value;
        fn named_metadata(Self, &str) -> Vec<Value>;
        fn store_size(Self, Type) -> Option<u64>;
        fn allocation_size(Self, Type) -> Option<u64>;
        fn member(Self, Type, u32) -> Option<(Type, u64)>;
        fn pointer_bits(Self, u32) -> u32;
        fn integer_type(Self, u32) -> Type;
        fn pointer_type(Self, u32) -> Type;
        fn void_type(Self) -> Type;
    }
    struct Value { .. }
    impl Value: Copy, Debug, Eq, Hash;
    impl Value {
        fn location(Self) -> Option<Location>;
        fn set_name(Self, &str);
        fn set_operand(Self, usize, Self);
        fn replace_uses_with(Self, Self);
        fn erase(Self);
        fn mark(Self, &str);
        fn remove_metadata(Self, &str);
        fn set_callee(Self, Function);
        fn add_incoming(Self, Self, Block);
        fn drop_assumptions(Self);
        fn merge_with_copies(Self, &[(Value, Block)]);
        fn split_block(Self, &str) -> Block;
        fn inline(Self) -> bool;
        fn is_alias(Self) -> bool;
        fn is_defined_by_each_user(Self) -> bool;
        fn has_insignificant_address(Self) -> bool;
        fn has_section(Self) -> bool;
        fn has_final_initializer(Self) -> bool;
        fn as_text(Self) -> Option<String>;
        fn shuffle_mask(Self) -> Option<Vec<i32>>;
        fn inlined_at(Self) -> Option<(String, u32)>;
        fn op(Self) -> Op;
        fn ty(Self) -> Type;
        fn name(Self) -> String;
        fn has(Self, Flag) -> bool;
        fn is_instruction(Self) -> bool;
        fn is_terminator(Self) -> bool;
        fn is_argument(Self) -> bool;
        fn is_constant(Self) -> bool;
        fn is_global_variable(Self) -> bool;
        fn is_symbol(Self) -> bool;
        fn is_undefined(Self) -> bool;
        fn is_null(Self) -> bool;
        fn as_integer(Self) -> Option<i64>;
        fn as_function(Self) -> Option<Function>;
        fn operand_count(Self) -> usize;
        fn operand(Self, usize) -> Self;
        fn operands(Self) => Value;
        fn users(Self) => Value;
        fn is_used(Self) -> bool;
        fn block(Self) -> Block;
        fn function(Self) -> Function;
        fn next(Self) -> Option<Value>;
        fn comes_before(Self, Self) -> bool;
        fn is_speculatable(Self) -> bool;
        fn is_disjoint_or(Self) -> bool;
        fn predicate(Self) -> Option<inkwell::IntPredicate>;
        fn incoming(Self) -> Vec<(Value, Block)>;
        fn incoming_from(Self, Block) -> Option<Value>;
        fn indices(Self) -> Vec<u32>;
        fn gep_offset(Self, Module) -> Option<(i64, Vec<(Value, i64)>)>;
        fn address(Self) -> Option<Value>;
        fn accessed_type(Self) -> Type;
        fn alignment(Self) -> u64;
        fn is_volatile(Self) -> bool;
        fn is_plain_access(Self) -> bool;
        fn allocated_type(Self) -> Option<Type>;
        fn is_call(Self) -> bool;
        fn callee(Self) -> Option<Function>;
        fn intrinsic(Self) -> Option<String>;
        fn call_arguments(Self) -> Vec<Value>;
        fn assembly(Self) -> Option<(String, bool)>;
        fn argument_alignment(Self, usize) -> u64;
        fn call_will_return(Self) -> bool;
        fn call_has_bundles(Self) -> bool;
        fn is_module_private(Self) -> bool;
        fn is_interposable(Self) -> bool;
        fn is_constant_global(Self) -> bool;
        fn initializer(Self) -> Option<Value>;
        fn metadata(Self, &str) -> Option<Value>;
        fn node_operands(Self) -> Vec<Option<Value>>;
        fn metadata_string(Self) -> Option<String>;
    }
    struct Function { .. }
    impl Function: Copy, Debug, Eq, Hash;
    impl Function {
        fn has_attribute(Self, Place, &str) -> bool;
        fn attribute_number(Self, Place, &str) -> Option<u64>;
        fn attribute_text(Self, Place, &str) -> Option<String>;
        fn by_value_type(Self, usize) -> Option<Type>;
        fn set_attribute(Self, Place, &str, u64);
        fn set_attribute_text(Self, Place, &str, &str);
        fn remove_attribute(Self, Place, &str);
        fn parameter_name(Self, usize) -> Option<String>;
        fn remark(Self, Option<Value>, RemarkKind, &str, &str);
        fn private_clone(Self) -> Self;
        fn erase(Self);
        fn annotate(Self, &str, u32);
        fn as_value(Self) -> Value;
        fn name(Self) -> String;
        fn module(Self) -> Module;
        fn is_declaration(Self) -> bool;
        fn has_final_body(Self) -> bool;
        fn is_variadic(Self) -> bool;
        fn has_kernel_convention(Self) -> bool;
        fn parameters(Self) -> Vec<Value>;
        fn blocks(Self) => Block;
        fn instructions(Self) => Value;
        fn reverse_post_order(Self) -> Vec<Block>;
        fn return_type(Self) -> Type;
    }
    struct Analyses { function: Function, .. }
    impl Analyses<'a> {
        fn dominates(&Self, Value, Value) -> bool;
        fn block_dominates(&Self, Block, Block) -> bool;
        fn immediate_dominator(&Self, Block) -> Option<Block>;
        fn loop_of(&Self, Block) -> Option<Loop>;
        fn max_trip_count(&Self, Loop) -> Option<u32>;
        fn signed_range(&Self, Value) -> (i64, i64);
        fn trailing_zeros(&Self, Value, Value) -> u32;
        fn types_differ(&Self, Value, Value) -> bool;
        fn scopes_differ(&Self, Value, Value) -> bool;
    }
    struct Block { .. }
    impl Block: Copy, Debug, Eq, Hash;
    impl Block {
        fn new_before(Self, &str) -> Self;
        fn rename_incoming(Self, Self, Self);
        fn add_loop_attribute(Self, &str);
        fn function(Self) -> Function;
        fn as_value(Self) -> Value;
        fn instructions(Self) => Value;
        fn phis(Self) => Value;
        fn terminator(Self) -> Value;
        fn successors(Self) -> Vec<Block>;
        fn predecessors(Self) -> Vec<Block>;
        fn branch(Self) -> Option<(Value, Block, Block)>;
    }
    struct Builder { module: Module, .. }
    impl Builder {
        fn before(Value) -> Self;
        fn move_before(&Self, Value);
        fn move_to_end(&Self, Block);
        fn block(&Self) -> Block;
        fn locate(&Self, Value);
        fn i64(&Self, i64) -> Value;
        fn boolean(&Self, bool) -> Value;
        fn binary(&Self, Op, Value, Value) -> Value;
        fn cast(&Self, Op, Value, Type) -> Value;
        fn compare(&Self, inkwell::IntPredicate, Value, Value) -> Value;
        fn select(&Self, Value, Value, Value) -> Value;
        fn freeze(&Self, Value) -> Value;
        fn phi(&Self, Type) -> Value;
        fn offset(&Self, Value, Value) -> Value;
        fn variable(&Self, Type) -> Value;
        fn get(&Self, Value) -> Value;
        fn set(&Self, Value, Value);
        fn load(&Self, Type, Value, u64) -> Value;
        fn store(&Self, Value, Value, u64) -> Value;
        fn extract(&Self, Value, u32) -> Value;
        fn insert(&Self, Value, Value, u32) -> Value;
        fn intrinsic(&Self, &str, Type, &[Value]) -> Value;
        fn assembly(&Self, &str, &str, Type, &[Value]) -> Value;
        fn copy(&Self, Value) -> Value;
        fn jump(&Self, Block);
        fn branch(&Self, Value, Block, Block);
    }
    struct Location { directory: String, file: String, line: u32, column: u32 }
    impl Location: Clone, Debug, Eq, Hash, Send, Sync;
    enum Flag { NoSignedWrap, NoUnsignedWrap, NonNegative, Convergent, Reads, Writes, Contract }
    impl Flag: Copy, Send, Sync;
    struct Type { .. }
    impl Type: Copy, Debug, Display, Eq, Hash;
    impl Type {
        fn is_pointer(Self) -> bool;
        fn is_float(Self) -> bool;
        fn is_struct(Self) -> bool;
        fn is_array(Self) -> bool;
        fn is_vector(Self) -> bool;
        fn is_scalable(Self) -> bool;
        fn is_token(Self) -> bool;
        fn is_sized(Self) -> bool;
        fn integer_bits(Self) -> Option<u32>;
        fn address_space(Self) -> Option<u32>;
        fn elements(Self) -> Option<(Type, u64)>;
        fn fields(Self) -> Vec<Type>;
        fn vector(Self, u32) -> Self;
        fn repeated(Self, u32) -> Self;
        fn constant(Self, i64) -> Value;
        fn poison(Self) -> Value;
        fn zero(Self) -> Value;
    }
    struct Loop { .. }
    impl Loop: Copy, Debug, Eq, Hash;
    impl Loop {
        fn parent(Self) -> Option<Loop>;
        fn header(Self) -> Block;
        fn latch(Self) -> Option<Block>;
        fn preheader(Self) -> Option<Block>;
        fn is_innermost(Self) -> bool;
        fn contains(Self, Block) -> bool;
        fn blocks(Self) -> Vec<Block>;
        fn has_attribute(Self, &str) -> bool;
    }
    enum Op {
        Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, FAdd, FSub, FMul,
        FDiv, FNeg, FPExt, Trunc, ZExt, SExt, BitCast, PtrToInt, IntToPtr, AddrSpaceCast, Gep, ICmp,
        FCmp, Select, Phi, Freeze, ExtractValue, InsertValue, ExtractElement, InsertElement, Alloca,
        Load, Store, Fence, AtomicRmw, CmpXchg, Call, Invoke, Br, Switch, Ret, Unreachable, Other,
        None,
    }
    impl Op: Copy, Debug, Eq, Send, Sync;
    type IntPredicate = inkwell::IntPredicate;
}

released! { llvm::tool:
    struct Machine { .. }
    impl Machine {
        fn new(&str, &str, &str, bool) -> Result<Machine, String>;
        fn chips() -> Result<Vec<String>, String>;
        fn adopt(&Self, &Unit);
        fn ptx(&Self, Unit) -> Result<String, String>;
    }
    struct Unit { .. }
    impl Unit: Clone;
    impl Unit {
        fn parse(&[u8], &str) -> Result<Unit, String>;
        fn link(&Self, &[u8], &str) -> Result<(), String>;
        fn module(&Self) -> Module;
        fn data_layout(&Self) -> String;
        fn text(&Self) -> String;
        fn bitcode(&Self) -> Vec<u8>;
        fn verify(&Self) -> Result<(), String>;
        fn take_errors(&Self) -> Result<(), String>;
        fn take_warnings(&Self) -> Vec<String>;
        fn run_passes(&Self, &str, Option<&Machine>, bool) -> Result<(), String>;
        fn extract(&Self, &str) -> Result<Unit, String>;
    }
    fn exit_on_crash(String);
    fn demangle(&str) -> String;
    fn set_flags(&[String]);
}

released! { llvm::space:
    const GENERIC: u32;
    const GLOBAL: u32;
    const SHARED: u32;
    const CONSTANT: u32;
    const LOCAL: u32;
    const SHARED_CLUSTER: u32;
    const PARAMETER: u32;
}
