; verify-pass case, format 1
; command: verify-pass rewrite-statepoints-for-gc %s --opt opt-16
; expect: refuted
; kind: wrong-base
; reason: argument 1 of the call of @use.v2.p1 is <&object1 + 4, &object1 + 4> in the source and <&object1 + 4, &object1 - 218940> in the target: %shufflevector is relocated against %insertelement.base.relocated, which is not its base, at the safepoint %statepoint_token1 that calls @use.i1.0 in %entry
; witness: w1/a,i8:4,i64:0x2000000000@4/o,any.i8.p1.0,0x800000000,0,0,0/o,use.i1.0,0x1000000000,0,0,0/o,use.v2.p1,0x1800000000,0,0,0/o,,0x2000000000,0,1,0/c,0,0/c,0,0
; known: a fault of LLVM 15 and 16
; note: A shufflevector that repeats lane 0 is relocated against the base vector before the shuffle, so its other lanes get a wrong base.

define void @f(i8 %x, ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  %gep = getelementptr i8, ptr addrspace(1) %p, i8 %x
  %insertelement = insertelement <2 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %gep, i32 0
  call void @any.i8.p1.0()
  %shufflevector = shufflevector <2 x ptr addrspace(1)> %insertelement, <2 x ptr addrspace(1)> %insertelement, <2 x i32> zeroinitializer
  call void @use.i1.0()
  call void @use.v2.p1(<2 x ptr addrspace(1)> %shufflevector)
  ret void
}

declare void @use.v2.p1(<2 x ptr addrspace(1)>)

declare void @use.i1.0()

declare void @any.i8.p1.0()
