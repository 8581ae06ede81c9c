; What stays in memory.
; RUN: verify-pass opt sroa %s -o %t
; RUN: FileCheck %s --implicit-check-not=alloca < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s
target datalayout = "e-n8:16:32:64-ni:2"

declare void @take(ptr)
declare void @peek(ptr captures(none) readonly)

; CHECK-LABEL: @escapes(
; CHECK-NEXT: alloca [2 x i32]
; CHECK: load i32
define i32 @escapes() {
  %slot = alloca [2 x i32]
  store i32 1, ptr %slot
  call void @take(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

; CHECK-LABEL: @variable_index(
; CHECK-NEXT: alloca [2 x i32]
define i32 @variable_index(i1 noundef %which) {
  %slot = alloca [2 x i32]
  store i32 1, ptr %slot
  %index = zext i1 %which to i64
  %at = getelementptr inbounds i32, ptr %slot, i64 %index
  %value = load i32, ptr %at
  ret i32 %value
}

; The remainder begins at a multiple of the alignment, and the fill is cut down to it.
; CHECK-LABEL: @volatile_field(
; CHECK-NEXT: %slot.sroa.rest = alloca [8 x i8], align 8
; CHECK: call void @llvm.lifetime.start.p0(ptr %slot.sroa.rest)
; CHECK: call void @llvm.memset.p0.i64(ptr align 4 {{.*}}, i8 1, i64 4, i1 false)
; CHECK: [[AT:%.*]] = getelementptr inbounds i8, ptr %slot.sroa.rest, i64 4
; CHECK-NEXT: %seen = load volatile i32, ptr [[AT]], align 4
; CHECK-NEXT: add i32 %seen, 16843009
define i32 @volatile_field() {
  %slot = alloca [6 x i32], align 8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 24, i1 false)
  %fourth = getelementptr inbounds i32, ptr %slot, i64 3
  %seen = load volatile i32, ptr %fourth
  %first = load i32, ptr %slot
  %sum = add i32 %seen, %first
  ret i32 %sum
}

; CHECK-LABEL: @variable_length(
; CHECK-NEXT: alloca [8 x i8], align 4
; CHECK: ret i32 %x
define i32 @variable_length(i32 %x, ptr %to, i64 %length) {
  %slot = alloca [3 x i32]
  %rest = getelementptr inbounds i32, ptr %slot, i64 1
  store i32 %x, ptr %slot
  store i32 5, ptr %rest
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %rest, i64 %length, i1 false)
  %value = load i32, ptr %slot
  ret i32 %value
}

; The callee needs the stores, but the load does not need the slot, nor the phi with its flag.
; CHECK-LABEL: @lent(
; CHECK-NEXT: entry:
; CHECK-NEXT: alloca float
; CHECK: store float %a
; CHECK: [[VALUE:%.*]] = phi float [
; CHECK-NOT: load
; CHECK: ret float [[VALUE]]
define float @lent(i1 noundef %c, float %a, float %b, ptr %side) {
entry:
  %slot = alloca float
  br i1 %c, label %left, label %right
left:
  store float %a, ptr %slot
  br label %join
right:
  store float %b, ptr %slot
  br label %join
join:
  %quick = phi nnan float [ %a, %left ], [ %b, %right ]
  call void @peek(ptr %slot)
  %value = load float, ptr %slot
  store float %quick, ptr %side
  ret float %value
}

; As one integer, the copy would spread the poison.
; CHECK-LABEL: @source_with_a_volatile_store(
; CHECK-NEXT: %from = alloca
; CHECK-NEXT: %to = alloca
; CHECK: @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from
define void @source_with_a_volatile_store(ptr %out) {
  %from = alloca [2 x i8]
  %to = alloca [2 x i8]
  store volatile <2 x i8> <i8 1, i8 poison>, ptr %from, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  store i8 0, ptr %out
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %to, i64 2, i1 false)
  ret void
}
