; verify-pass case, format 1
; command: verify-pass rewrite-statepoints-for-gc %s --opt opt-22
; expect: refuted
; kind: wrong-call
; reason: argument 1 of the call of @use is 1 in the source and 0 in the target
; witness: w1/a,i64:0x1000000000@1/o,,0x1000000000,0,1,0
; known: a fault of LLVM 15, 16, 19 and 22
; note: A derived reference that passed through launder.invariant.group counts as a base.

define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  %gep = getelementptr i8, ptr addrspace(1) %p, i64 1
  %call = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %gep)
  %call1 = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %call)
  call void @use(i64 %call1)
  ret void
}

declare ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1)) #0

declare i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1)) #1

declare void @use(i64)

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }

; LLVM 22.1.8: opt-22 -S -passes=rewrite-statepoints-for-gc gives
; define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
; entry:
;   %gep = getelementptr i8, ptr addrspace(1) %p, i64 1
;   %call = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %gep)
;   %call.int = ptrtoint ptr addrspace(1) %call to i64
;   %call.int1 = ptrtoint ptr addrspace(1) %call to i64
;   %call1 = sub i64 %call.int1, %call.int
;   %statepoint_token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void (i64)) @use, i32 1, i32 0, i64 %call1, i32 0, i32 0)
;   ret void
; }
