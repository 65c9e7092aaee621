; A trace passes by a loop whose copy computes `%v9` again, and so gives the join a phi of it.
; RUN: %checker %s

; options: guards=always;hints=off
; depth: 4
; launch: args=0,0,0,A,D,64,C,F,B,H,E fill=H:ramp32:48
; launch: args=0,1,0,A,D,64,C,F,B,H,E fill=H:ramp32:48
; checker-expect: kernel fast
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(i32 %a0, i32 %a1, i32 %a2, ptr %a3, ptr %a4, i32 %a5, ptr %a6, ptr %a7, ptr %a8, ptr %a9, ptr %a10) local_unnamed_addr {
entry:
  %v1 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %v5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %v9 = mul i32 %v1, %v5
  %v23.not = icmp slt i32 %v9, %a1
  %v28 = sext i32 %v9 to i64
  %v29 = getelementptr inbounds i32, ptr %a3, i64 %v28
  br i1 %v23.not, label %body50.lr.ph, label %then85

body50.lr.ph:                                     ; preds = %entry
  %v66 = sext i32 %v9 to i64
  %v67 = getelementptr inbounds i32, ptr %a7, i64 %v66
  %v78.promoted = load i32, ptr %v67, align 4
  store i32 %v78.promoted, ptr %v67, align 4
  br label %join84

then85:                                           ; preds = %entry
  %v104 = sext i32 %a5 to i64
  %v105 = getelementptr inbounds i8, ptr %v29, i64 %v104
  br label %body107

body107:                                          ; preds = %body107, %then85
  %v93.05 = phi ptr [ %v29, %then85 ], [ %v131, %body107 ]
  store i32 0, ptr %a7, align 4
  %v131 = getelementptr i8, ptr %v93.05, i64 4
  %v109.not = icmp eq ptr %v131, %v105
  br i1 %v109.not, label %join84, label %body107

join84:                                           ; preds = %body107, %body50.lr.ph
  %v14611 = icmp sgt i32 %a5, 0
  br i1 %v14611, label %body144.lr.ph, label %exit140

body144.lr.ph:                                    ; preds = %join84
  %v138 = load i32, ptr %a9, align 4
  %v152 = sext i32 %v138 to i64
  %v153 = getelementptr inbounds i32, ptr %a4, i64 %v152
  %v154 = load i32, ptr %v153, align 4
  store i32 %v154, ptr %a10, align 4
  br label %exit140

exit140:                                          ; preds = %body144.lr.ph, %join84
  ret void
}

declare range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.y()

attributes #0 = { "nvvm.maxntid"="64" "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
