; memcpy, memmove and memset.
; RUN: verify-pass opt sroa %s -o %t
; RUN: FileCheck %s --implicit-check-not=alloca < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s
target datalayout = "e-n8:16:32:64-ni:2"

declare void @other()

; CHECK-LABEL: @copy_in(
; CHECK-NEXT: [[AT:%.*]] = getelementptr inbounds i8, ptr %from, i64 4
; CHECK-NEXT: load i32, ptr [[AT]], align 4
define i32 @copy_in(ptr %from) {
  %slot = alloca [4 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 16 %from, i64 16, i1 false)
  %second = getelementptr inbounds i32, ptr %slot, i64 1
  %value = load i32, ptr %second
  ret i32 %value
}

; One poison byte of the source must not spoil the other.
; CHECK-LABEL: @copy_in_bytes(
; CHECK-NEXT: load <2 x i8>, ptr %from, align 1
define i8 @copy_in_bytes(ptr %from, ptr %out) {
  %slot = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 2, i1 false)
  %both = load i16, ptr %slot
  store i16 %both, ptr %out
  %low = load i8, ptr %slot
  ret i8 %low
}

; The bytes that were never written overwrite the destination too.
; CHECK-LABEL: @copy_out(
; CHECK-NEXT: store i32 %x, ptr %to, align 8
; CHECK: store i32 undef, ptr {{.*}}, align 4
; CHECK: store ptr %p, ptr {{.*}}, align 8
define void @copy_out(ptr %to, i32 %x, ptr %p) {
  %slot = alloca { i32, ptr }
  %second = getelementptr inbounds { i32, ptr }, ptr %slot, i32 0, i32 1
  store i32 %x, ptr %slot
  store ptr %p, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr %slot, i64 16, i1 false)
  ret void
}

; No type carries arbitrary bytes.
; CHECK-LABEL: @copy_through(
; CHECK-NEXT: alloca i64
define void @copy_through(ptr %to, ptr %from) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  call void @other()
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @copy_forwarded(
; CHECK-NEXT: call void @llvm.memmove.p0.p0.i64(ptr align 1 %to, ptr align 2 %from, i64 8, i1 false)
; CHECK-NEXT: ret void
define void @copy_forwarded(ptr %to, ptr %from) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 2 %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

; Each slot is copied in and out, but only an i32 and a pointer are ever in them.
; CHECK-LABEL: @swap(
; CHECK-NOT: memcpy
; CHECK: phi ptr
; CHECK-NOT: memcpy
; CHECK: ret ptr
define ptr @swap(ptr %p, ptr %q, i8 noundef %n) {
entry:
  %a = alloca { ptr, i32 }
  %b = alloca { ptr, i32 }
  %t = alloca { ptr, i32 }
  %a1 = getelementptr inbounds { ptr, i32 }, ptr %a, i32 0, i32 1
  store ptr %p, ptr %a
  store i32 1, ptr %a1
  store ptr %q, ptr %b
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %a, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %t, i64 16, i1 false)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = load ptr, ptr %a
  ret ptr %result
}

; CHECK-LABEL: @shift_within(
; CHECK-NEXT: ret i32 %y
define i32 @shift_within(i32 %x, i32 %y) {
  %slot = alloca [3 x i32]
  %second = getelementptr inbounds i32, ptr %slot, i64 1
  %third = getelementptr inbounds i32, ptr %slot, i64 2
  store i32 %x, ptr %slot
  store i32 %y, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %slot, i64 8, i1 false)
  %value = load i32, ptr %third
  ret i32 %value
}

; CHECK-LABEL: @laundered(
; CHECK-NEXT: ret i32 0
define i32 @laundered() {
  %slot = alloca [3 x i32]
  %fresh = call ptr @llvm.launder.invariant.group.p0(ptr %slot)
  call void @llvm.memset.p0.i64(ptr %fresh, i8 0, i64 12, i1 false)
  %value = load i32, ptr %slot
  ret i32 %value
}
