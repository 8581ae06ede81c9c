; verify-pass case, format 1
; command: verify-pass rewrite-statepoints-for-gc %s --opt opt-22
; expect: refuted
; kind: wrong-base
; reason: the target returns <&object1 - 15, &object1 - 15> where the source returns <&object1 + 1, &object1 + 1>: %shufflevector is relocated against %shufflevector.base, which is not its base, at the safepoint %statepoint_token that calls @any in %entry
; witness: w1/a,i64:0x1000000000@1/o,,0x1000000000,0,1,0
; known: a fault of LLVM 15, 16, 19 and 22
; note: A shufflevector that repeats lane 0 of its second operand gets no base from that operand.

define <2 x ptr addrspace(1)> @f(ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  %gep = getelementptr i8, ptr addrspace(1) %p, i64 1
  %insertelement = insertelement <2 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %gep, i32 0
  %shufflevector = shufflevector <2 x ptr addrspace(1)> %insertelement, <2 x ptr addrspace(1)> %insertelement, <2 x i32> splat (i32 2)
  call void @any()
  ret <2 x ptr addrspace(1)> %shufflevector
}

declare void @any()

; LLVM 22.1.8: opt-22 -S -passes=rewrite-statepoints-for-gc gives
; define <2 x ptr addrspace(1)> @f(ptr addrspace(1) %p) gc "statepoint-example" {
; entry:
;   %gep = getelementptr i8, ptr addrspace(1) %p, i64 1
;   %insertelement.base = insertelement <2 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %p, i32 0, !is_base_value !{}
;   %insertelement = insertelement <2 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %gep, i32 0
;   %shufflevector.base = shufflevector <2 x ptr addrspace(1)> %insertelement.base, <2 x ptr addrspace(1)> poison, <2 x i32> splat (i32 2), !is_base_value !{}
;   %shufflevector = shufflevector <2 x ptr addrspace(1)> %insertelement, <2 x ptr addrspace(1)> %insertelement, <2 x i32> splat (i32 2)
;   %statepoint_token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void ()) @any, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(<2 x ptr addrspace(1)> %shufflevector, <2 x ptr addrspace(1)> %shufflevector.base) ]
;   %shufflevector.relocated = call coldcc <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token %statepoint_token, i32 1, i32 0)
;   %shufflevector.base.relocated = call coldcc <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token %statepoint_token, i32 1, i32 1)
;   ret <2 x ptr addrspace(1)> %shufflevector.relocated
; }
