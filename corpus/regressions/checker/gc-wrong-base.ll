; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-base
; reason: the target has undefined behaviour (load out of bounds at &object1 - 8) where the source returns 0: %field is relocated against %a, which is not its base, at the safepoint %t that calls @poll in %0
; witness: w1/a,i1:0,i64:0,i64:0x1800000000@1/o,,0x1800000000,12,1,0
; known: the pair is wrong
; note: A pointer into one of two objects is always relocated against the first.

declare void @poll()

declare token @llvm.experimental.gc.statepoint.p0(i64 immarg, i32 immarg, ptr, i32 immarg, i32 immarg, ...)

declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32 immarg, i32 immarg) #0

define i32 @src(i1 noundef %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %pick = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
  %field = getelementptr i8, ptr addrspace(1) %pick, i64 8
  call void @poll()
  %v = load i32, ptr addrspace(1) %field, align 4
  ret i32 %v
}

define i32 @tgt(i1 noundef %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %pick = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
  %field = getelementptr i8, ptr addrspace(1) %pick, i64 8
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %field, ptr addrspace(1) %a) ]
  %moved = call coldcc ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 0)
  %v = load i32, ptr addrspace(1) %moved, align 4
  ret i32 %v
}

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
