; NVVM has one shuffle and one vote, with the mode as an operand. LLVM has an intrinsic for each mode.
; The mode is a constant, so one branch remains after inlining.
target triple = "nvptx64-nvidia-cuda"

define linkonce_odr { i32, i1 } @nvvm_shuffle(i32 %mask, i32 %mode, i32 %value, i32 %lane, i32 %clamp) alwaysinline convergent {
  switch i32 %mode, label %index [ i32 1, label %up
                                   i32 2, label %down
                                   i32 3, label %butterfly ]
index:
  %from_index = call { i32, i1 } @llvm.nvvm.shfl.sync.idx.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret { i32, i1 } %from_index
up:
  %from_below = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret { i32, i1 } %from_below
down:
  %from_above = call { i32, i1 } @llvm.nvvm.shfl.sync.down.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret { i32, i1 } %from_above
butterfly:
  %from_partner = call { i32, i1 } @llvm.nvvm.shfl.sync.bfly.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret { i32, i1 } %from_partner
}

; A ballot sets the first member, and the other modes set the second.
define linkonce_odr { i32, i1 } @nvvm_vote(i32 %mask, i32 %mode, i1 %predicate) alwaysinline convergent {
  switch i32 %mode, label %all [ i32 1, label %any
                                 i32 2, label %equal
                                 i32 3, label %ballot ]
all:
  %all_true = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %predicate)
  br label %verdict
any:
  %any_true = call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %predicate)
  br label %verdict
equal:
  %all_equal = call i1 @llvm.nvvm.vote.uni.sync(i32 %mask, i1 %predicate)
  br label %verdict
verdict:
  %holds = phi i1 [ %all_true, %all ], [ %any_true, %any ], [ %all_equal, %equal ]
  %with_verdict = insertvalue { i32, i1 } zeroinitializer, i1 %holds, 1
  ret { i32, i1 } %with_verdict
ballot:
  %lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %predicate)
  %with_lanes = insertvalue { i32, i1 } zeroinitializer, i32 %lanes, 0
  ret { i32, i1 } %with_lanes
}
