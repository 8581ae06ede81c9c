; What clang 14 wrote reads as LLVM 22 would have written it.
; RUN: verify-pass opt verify %s | FileCheck %s --implicit-check-not=llvm.dbg.value --implicit-check-not=p0i8
; RUN: %if opt-22 %{ verify-pass opt verify %s | opt-22 -disable-output %}

; CHECK: target datalayout = "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-apple-macosx"

; CHECK: %node = type { ptr, ptr addrspace(1) }
%node = type { %node*, void (i8*, ...) addrspace(1)* }
@text = constant [2 x i8] c"a\00"
; CHECK: @first = global ptr @text
@first = global i8* getelementptr inbounds ([2 x i8], [2 x i8]* @text, i64 0, i64 0)
@weak = extern_weak global i32

; CHECK:      define i32 @f(ptr captures(none) %p, i1 %c) [[READS:#[0-9]+]]
; CHECK-NEXT: entry:
; CHECK-NEXT:   %slot = alloca i64, align 8
; CHECK-NEXT:   %bytes = bitcast ptr %slot to ptr
; CHECK-NEXT:   call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT:   call void @llvm.memset.p0.i64(ptr align 4 %bytes, i8 0, i64 8, i1 false)
; CHECK-NEXT:   %got = load x86_fp80, ptr %p, align 16
; CHECK-NEXT:     #dbg_value(x86_fp80 %got, !{{[0-9]+}}, !DIExpression(), !{{[0-9]+}})
; CHECK-NEXT:   %most = call i32 @llvm.umax.i32(i32 1, i32 2)
; CHECK-NEXT:   %0 = icmp ne ptr @weak, null
; CHECK-NEXT:   %1 = zext i1 %0 to i32
; CHECK-NEXT:   br i1 %c, label %join, label %join
; CHECK:        phi i32 [ %1, %entry ], [ %1, %entry ]
; CHECK-NEXT:   callbr void asm "", "r,!i"(i32 %present)
define i32 @f(x86_fp80* nocapture %p, i1 %c) argmemonly readonly !dbg !2 {
entry:
  %slot = alloca i64
  %bytes = bitcast i64* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %bytes)
  call void @llvm.lifetime.start.p0i8(i64 8, i8* bitcast (i32* @weak to i8*))
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 8, i32 4, i1 false)
  %got = load x86_fp80, x86_fp80* %p
  call void @llvm.dbg.value(metadata x86_fp80 %got, metadata !3, metadata !DIExpression()), !dbg !DILocation(scope: !2)
  %most = call i32 @llvm.umax(i32 1, i32 2)
  br i1 %c, label %join, label %join
join:
  %present = phi i32 [ zext (i1 icmp ne (i32* @weak, i32* null) to i32), %entry ], [ zext (i1 icmp ne (i32* @weak, i32* null) to i32), %entry ]
  callbr void asm "", "r,i"(i32 %present, i8* blockaddress(@f, %out)) to label %on [label %out]
on:
  ret i32 0
out:
  ret i32 1
}

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1)
declare void @llvm.dbg.value(metadata, metadata, metadata)
; CHECK: attributes [[READS]] = { memory(argmem: read) }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "f.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1)
!3 = !DILocalVariable(name: "got", scope: !2)
