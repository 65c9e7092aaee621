use ptx_load_opt::{Access, Error, Input, Optimizer, Target};

pub fn compile(ir: &str) -> Result<String, Error> {
    let input = Input::new(ir.as_bytes(), "kernels.ll", &Target::new("sm_90")?.level(3))?;
    for kernel in input.kernels() {
        for pointer in &kernel.pointers {
            if pointer.access == Access::Unused {
                println!("{} never uses `{}`", kernel.symbol, pointer.name);
            }
        }
    }

    let plan = "version = 1\n[kernel.row_sum]\ndepth = 8\n".parse()?;
    let optimizer = Optimizer::new().options("hints=off")?.plan(plan);
    let output = optimizer.optimize(&input)?;
    for record in output.remarks() {
        println!("{}: {record}", record.remark.function);
    }
    output.into_ptx()
}
