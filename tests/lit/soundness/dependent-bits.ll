; The target loads by halves what is all zeros or all ones. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-4: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare void @use(i16) memory(none)

define i16 @src_volatile_store(ptr %p) {
  %x = sext i1 undef to i16
  store volatile i16 %x, ptr %p, align 1
  %v = load i16, ptr %p, align 1
  ret i16 %v
}

define i16 @tgt_volatile_store(ptr %p) {
  %x = sext i1 undef to i16
  store volatile i16 %x, ptr %p, align 1
  %lo = load i8, ptr %p, align 1
  %p1 = getelementptr i8, ptr %p, i64 1
  %hi = load i8, ptr %p1, align 1
  %l = zext i8 %lo to i16
  %h = zext i8 %hi to i16
  %s = shl i16 %h, 8
  %v = or i16 %s, %l
  ret i16 %v
}

define i16 @src_copied(ptr noalias %p, ptr noalias %q, i64 %n) {
  %x = sext i1 undef to i16
  store i16 %x, ptr %q, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  %v = load i16, ptr %p, align 1
  ret i16 %v
}

define i16 @tgt_copied(ptr noalias %p, ptr noalias %q, i64 %n) {
  %x = sext i1 undef to i16
  store i16 %x, ptr %q, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  %lo = load i8, ptr %p, align 1
  %p1 = getelementptr i8, ptr %p, i64 1
  %hi = load i8, ptr %p1, align 1
  %l = zext i8 %lo to i16
  %h = zext i8 %hi to i16
  %s = shl i16 %h, 8
  %v = or i16 %s, %l
  ret i16 %v
}

define void @src_earlier_iteration(ptr %q) {
entry:
  %x = sext i1 undef to i16
  br label %loop
loop:
  %p = phi ptr [ %q, %entry ], [ %next, %loop ]
  %v = load i16, ptr %p, align 1
  call void @use(i16 %v)
  %next = getelementptr i8, ptr %p, i64 2
  store i16 %x, ptr %next, align 1
  br label %loop
}

define void @tgt_earlier_iteration(ptr %q) {
entry:
  %x = sext i1 undef to i16
  br label %loop
loop:
  %p = phi ptr [ %q, %entry ], [ %next, %loop ]
  %lo = load i8, ptr %p, align 1
  %p1 = getelementptr i8, ptr %p, i64 1
  %hi = load i8, ptr %p1, align 1
  %l = zext i8 %lo to i16
  %h = zext i8 %hi to i16
  %s = shl i16 %h, 8
  %v = or i16 %s, %l
  call void @use(i16 %v)
  %next = getelementptr i8, ptr %p, i64 2
  store i16 %x, ptr %next, align 1
  br label %loop
}

define i16 @src_repeated_undef() {
  %z = zext i8 undef to i16
  %m = mul i16 %z, 257
  ret i16 %m
}

define i16 @tgt_repeated_undef() {
  %z = zext i8 undef to i16
  %m = mul i16 %z, 257
  ret i16 258
}
