; LLVM 22 hoists a call that only writes out of its loop. It does the same each time, so the later
; calls of the two sides, which no longer line up, show no fault.
; RUN: not verify-pass licm %s --opt opt-22 --engine concrete | FileCheck %s --implicit-check-not refuted
; CHECK: 2 checks

@g = external global double, align 8
@g1 = external global double, align 8

define void @other_argument(ptr %p) {
entry:
  br label %loop

loop:
  %phi = phi ptr [ @g, %entry ], [ %p, %loop1 ]
  br label %loop1

loop1:
  %phi1 = phi i16 [ -32767, %loop ], [ %add, %loop1 ]
  call void @set(ptr %phi)
  %add = add i16 %phi1, -1
  %cmp = icmp uge i16 %add, 32767
  br i1 %cmp, label %loop1, label %loop
}

define void @other_result(ptr %p, double %x) {
entry:
  br label %loop

loop:
  %phi = phi double [ 3.000000e+00, %entry ], [ 0.000000e+00, %body ]
  %gep = getelementptr i8, ptr %p, i64 8
  br label %loop1

loop1:
  %phi1 = phi ptr [ %p, %loop ], [ %gep1, %loop1 ]
  %call = call double @use(ptr %p)
  %gep1 = getelementptr i8, ptr %phi1, i64 4
  %cmp = icmp ne ptr %gep1, %gep
  br i1 %cmp, label %loop1, label %body

body:
  store double 0.000000e+00, ptr @g, align 8
  %cmp1 = fcmp olt double %call, %x
  br i1 %cmp1, label %exit, label %loop

exit:
  store double %phi, ptr @g1, align 8
  ret void
}

declare void @set(ptr) nounwind memory(argmem: write)
declare double @use(ptr) nounwind memory(argmem: write)
