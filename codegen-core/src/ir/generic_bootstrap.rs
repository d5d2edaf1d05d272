use crate::ir::{Kind,Type,Opcode};use crate::target::*;
pub enum Isd{}
pub mod op{use super::*;pub const IMM:Opcode=Opcode(0);
pub const UNDEF:Opcode=Opcode(1);
pub const SYMBOL:Opcode=Opcode(2);
pub const SLOT:Opcode=Opcode(3);
pub const WIDE_CONSTANT:Opcode=Opcode(4);
pub const ZERO_CONSTANT:Opcode=Opcode(5);
pub const BYTES_CONSTANT:Opcode=Opcode(6);
pub const AGGREGATE_CONSTANT:Opcode=Opcode(7);
pub const ARGUMENT:Opcode=Opcode(8);
pub const RESULT:Opcode=Opcode(9);
pub const BUNDLE:Opcode=Opcode(10);
pub const PHI:Opcode=Opcode(11);
pub const BR:Opcode=Opcode(12);
pub const BRCOND:Opcode=Opcode(13);
pub const SWITCH:Opcode=Opcode(14);
pub const RET:Opcode=Opcode(15);
pub const UNREACHABLE:Opcode=Opcode(16);
pub const TRAP:Opcode=Opcode(17);
pub const DEBUGTRAP:Opcode=Opcode(18);
pub const CALL:Opcode=Opcode(19);
pub const CALL_BEGIN:Opcode=Opcode(20);
pub const CALL_END:Opcode=Opcode(21);
pub const INLINE_ASM:Opcode=Opcode(22);
pub const VA_ARG:Opcode=Opcode(23);
pub const HINT:Opcode=Opcode(24);
pub const FREEZE:Opcode=Opcode(25);
pub const IDENTITY:Opcode=Opcode(26);
pub const SELECT:Opcode=Opcode(27);
pub const SETCC:Opcode=Opcode(28);
pub const SETCC_PAIR:Opcode=Opcode(29);
pub const BITCAST:Opcode=Opcode(30);
pub const BUILD_VECTOR:Opcode=Opcode(31);
pub const EXTRACT_ELEMENT:Opcode=Opcode(32);
pub const INSERT_ELEMENT:Opcode=Opcode(33);
pub const SHUFFLE:Opcode=Opcode(34);
pub const BUILD_AGGREGATE:Opcode=Opcode(35);
pub const EXTRACT_VALUE:Opcode=Opcode(36);
pub const INSERT_VALUE:Opcode=Opcode(37);
pub const REDUCE_ADD:Opcode=Opcode(38);
pub const REDUCE_AND:Opcode=Opcode(39);
pub const REDUCE_FADD:Opcode=Opcode(40);
pub const REDUCE_FMAX:Opcode=Opcode(41);
pub const REDUCE_FMAXIMUM:Opcode=Opcode(42);
pub const REDUCE_FMIN:Opcode=Opcode(43);
pub const REDUCE_FMINIMUM:Opcode=Opcode(44);
pub const REDUCE_FMUL:Opcode=Opcode(45);
pub const REDUCE_MUL:Opcode=Opcode(46);
pub const REDUCE_OR:Opcode=Opcode(47);
pub const REDUCE_SMAX:Opcode=Opcode(48);
pub const REDUCE_SMIN:Opcode=Opcode(49);
pub const REDUCE_UMAX:Opcode=Opcode(50);
pub const REDUCE_UMIN:Opcode=Opcode(51);
pub const REDUCE_XOR:Opcode=Opcode(52);
pub const ADD:Opcode=Opcode(53);
pub const SUB:Opcode=Opcode(54);
pub const MUL:Opcode=Opcode(55);
pub const AND:Opcode=Opcode(56);
pub const OR:Opcode=Opcode(57);
pub const XOR:Opcode=Opcode(58);
pub const SHL:Opcode=Opcode(59);
pub const SRL:Opcode=Opcode(60);
pub const SRA:Opcode=Opcode(61);
pub const UDIV:Opcode=Opcode(62);
pub const SDIV:Opcode=Opcode(63);
pub const UREM:Opcode=Opcode(64);
pub const SREM:Opcode=Opcode(65);
pub const MULHU:Opcode=Opcode(66);
pub const MULHS:Opcode=Opcode(67);
pub const TRUNC:Opcode=Opcode(68);
pub const ZEXT:Opcode=Opcode(69);
pub const SEXT:Opcode=Opcode(70);
pub const SEXT_INREG:Opcode=Opcode(71);
pub const SMIN:Opcode=Opcode(72);
pub const SMAX:Opcode=Opcode(73);
pub const UMIN:Opcode=Opcode(74);
pub const UMAX:Opcode=Opcode(75);
pub const ABS:Opcode=Opcode(76);
pub const CTPOP:Opcode=Opcode(77);
pub const CTLZ:Opcode=Opcode(78);
pub const CTTZ:Opcode=Opcode(79);
pub const BSWAP:Opcode=Opcode(80);
pub const BITREVERSE:Opcode=Opcode(81);
pub const FSHL:Opcode=Opcode(82);
pub const FSHR:Opcode=Opcode(83);
pub const UADDO:Opcode=Opcode(84);
pub const USUBO:Opcode=Opcode(85);
pub const SADDO:Opcode=Opcode(86);
pub const SSUBO:Opcode=Opcode(87);
pub const UMULO:Opcode=Opcode(88);
pub const SMULO:Opcode=Opcode(89);
pub const UADDSAT:Opcode=Opcode(90);
pub const USUBSAT:Opcode=Opcode(91);
pub const SADDSAT:Opcode=Opcode(92);
pub const SSUBSAT:Opcode=Opcode(93);
pub const USHLSAT:Opcode=Opcode(94);
pub const SSHLSAT:Opcode=Opcode(95);
pub const UCMP:Opcode=Opcode(96);
pub const SCMP:Opcode=Opcode(97);
pub const FADD:Opcode=Opcode(98);
pub const FSUB:Opcode=Opcode(99);
pub const FMUL:Opcode=Opcode(100);
pub const FDIV:Opcode=Opcode(101);
pub const FREM:Opcode=Opcode(102);
pub const FMA:Opcode=Opcode(103);
pub const FMULADD:Opcode=Opcode(104);
pub const FSQRT:Opcode=Opcode(105);
pub const FNEG:Opcode=Opcode(106);
pub const FABS:Opcode=Opcode(107);
pub const FCOPYSIGN:Opcode=Opcode(108);
pub const FCANONICALIZE:Opcode=Opcode(109);
pub const FMINNUM:Opcode=Opcode(110);
pub const FMAXNUM:Opcode=Opcode(111);
pub const FMINIMUMNUM:Opcode=Opcode(112);
pub const FMAXIMUMNUM:Opcode=Opcode(113);
pub const FMINIMUM:Opcode=Opcode(114);
pub const FMAXIMUM:Opcode=Opcode(115);
pub const FFLOOR:Opcode=Opcode(116);
pub const FCEIL:Opcode=Opcode(117);
pub const FTRUNC:Opcode=Opcode(118);
pub const FROUNDEVEN:Opcode=Opcode(119);
pub const FROUND:Opcode=Opcode(120);
pub const FEXP2:Opcode=Opcode(121);
pub const FLOG2:Opcode=Opcode(122);
pub const FSIN:Opcode=Opcode(123);
pub const FCOS:Opcode=Opcode(124);
pub const FTANH:Opcode=Opcode(125);
pub const IS_FPCLASS:Opcode=Opcode(126);
pub const FPEXT:Opcode=Opcode(127);
pub const FPTRUNC:Opcode=Opcode(128);
pub const SITOFP:Opcode=Opcode(129);
pub const UITOFP:Opcode=Opcode(130);
pub const FPTOSI:Opcode=Opcode(131);
pub const FPTOUI:Opcode=Opcode(132);
pub const FPTOSI_SAT:Opcode=Opcode(133);
pub const FPTOUI_SAT:Opcode=Opcode(134);
pub const LLRINT:Opcode=Opcode(135);
pub const LRINT:Opcode=Opcode(136);
pub const LLROUND:Opcode=Opcode(137);
pub const LROUND:Opcode=Opcode(138);
pub const FADD_ROUNDED:Opcode=Opcode(139);
pub const FMUL_ROUNDED:Opcode=Opcode(140);
pub const FDIV_ROUNDED:Opcode=Opcode(141);
pub const FMA_ROUNDED:Opcode=Opcode(142);
pub const FSQRT_ROUNDED:Opcode=Opcode(143);
pub const FINTEGRAL_ROUNDED:Opcode=Opcode(144);
pub const FPTRUNC_ROUNDED:Opcode=Opcode(145);
pub const SITOFP_ROUNDED:Opcode=Opcode(146);
pub const UITOFP_ROUNDED:Opcode=Opcode(147);
pub const FFLUSH:Opcode=Opcode(148);
pub const ALLOCA:Opcode=Opcode(149);
pub const GETELEMENTPTR:Opcode=Opcode(150);
pub const PTRTOINT:Opcode=Opcode(151);
pub const INTTOPTR:Opcode=Opcode(152);
pub const ADDRSPACECAST:Opcode=Opcode(153);
pub const PTRMASK:Opcode=Opcode(154);
pub const TO_GENERIC:Opcode=Opcode(155);
pub const FROM_GENERIC:Opcode=Opcode(156);
pub const LOAD:Opcode=Opcode(157);
pub const SEXTLOAD:Opcode=Opcode(158);
pub const STORE:Opcode=Opcode(159);
pub const LOAD2:Opcode=Opcode(160);
pub const LOAD4:Opcode=Opcode(161);
pub const LOAD8:Opcode=Opcode(162);
pub const STORE2:Opcode=Opcode(163);
pub const STORE4:Opcode=Opcode(164);
pub const STORE8:Opcode=Opcode(165);
pub const INVARIANT_LOAD:Opcode=Opcode(166);
pub const UNIFORM_LOAD:Opcode=Opcode(167);
pub const MEMCPY:Opcode=Opcode(168);
pub const MEMMOVE:Opcode=Opcode(169);
pub const MEMSET:Opcode=Opcode(170);
pub const FENCE:Opcode=Opcode(171);
pub const ATOMIC_ADD:Opcode=Opcode(172);
pub const ATOMIC_AND:Opcode=Opcode(173);
pub const ATOMIC_FADD:Opcode=Opcode(174);
pub const ATOMIC_FMAX:Opcode=Opcode(175);
pub const ATOMIC_FMAXIMUM:Opcode=Opcode(176);
pub const ATOMIC_FMIN:Opcode=Opcode(177);
pub const ATOMIC_FMINIMUM:Opcode=Opcode(178);
pub const ATOMIC_FSUB:Opcode=Opcode(179);
pub const ATOMIC_MAX:Opcode=Opcode(180);
pub const ATOMIC_MIN:Opcode=Opcode(181);
pub const ATOMIC_NAND:Opcode=Opcode(182);
pub const ATOMIC_OR:Opcode=Opcode(183);
pub const ATOMIC_SUB:Opcode=Opcode(184);
pub const ATOMIC_UDEC_WRAP:Opcode=Opcode(185);
pub const ATOMIC_UINC_WRAP:Opcode=Opcode(186);
pub const ATOMIC_UMAX:Opcode=Opcode(187);
pub const ATOMIC_UMIN:Opcode=Opcode(188);
pub const ATOMIC_USUB_COND:Opcode=Opcode(189);
pub const ATOMIC_USUB_SAT:Opcode=Opcode(190);
pub const ATOMIC_XCHG:Opcode=Opcode(191);
pub const ATOMIC_XOR:Opcode=Opcode(192);
pub const CMPXCHG:Opcode=Opcode(193);
pub const ATOMIC_CAS:Opcode=Opcode(194);
pub const ATOMIC_CAS_PAIR:Opcode=Opcode(195);
}
pub mod ty{use super::*;pub const I1:Type=Type::new(Kind::Int,1,0);
pub const I8:Type=Type::new(Kind::Int,8,0);
pub const I16:Type=Type::new(Kind::Int,16,0);
pub const I32:Type=Type::new(Kind::Int,32,0);
pub const I64:Type=Type::new(Kind::Int,64,0);
pub const I128:Type=Type::new(Kind::Int,128,0);
pub const F16:Type=Type::new(Kind::Half,16,0);
pub const BF16:Type=Type::new(Kind::BFloat,16,0);
pub const F32:Type=Type::new(Kind::Float,32,0);
pub const F64:Type=Type::new(Kind::Double,64,0);
pub const V4I8:Type=Type::new(Kind::Int,8,4);
pub const V2I16:Type=Type::new(Kind::Int,16,2);
pub const V2I32:Type=Type::new(Kind::Int,32,2);
pub const V2F16:Type=Type::new(Kind::Half,16,2);
pub const V2BF16:Type=Type::new(Kind::BFloat,16,2);
pub const V2F32:Type=Type::new(Kind::Float,32,2);
pub const ODD_INT:Type=Type::new(Kind::Int,0,0);
pub const PTR:Type=Type::new(Kind::Pointer,0,0);
pub const TAG:Type=Type::new(Kind::Tag,0,0);
}
#[derive(Clone,Copy,Debug,PartialEq,Eq,Hash)]#[repr(u8)]pub enum CondCode{SETOEQ,SETONE,SETOLT,SETOLE,SETOGT,SETOGE,SETO,SETUO,SETUEQ,SETUNE,SETULT,SETULE,SETUGT,SETUGE,SETEQ,SETNE,SETLT,SETLE,SETGT,SETGE,SETFALSE,SETTRUE}
impl CondCode{pub const ALL:&[CondCode]=&[Self::SETOEQ,Self::SETONE,Self::SETOLT,Self::SETOLE,Self::SETOGT,Self::SETOGE,Self::SETO,Self::SETUO,Self::SETUEQ,Self::SETUNE,Self::SETULT,Self::SETULE,Self::SETUGT,Self::SETUGE,Self::SETEQ,Self::SETNE,Self::SETLT,Self::SETLE,Self::SETGT,Self::SETGE,Self::SETFALSE,Self::SETTRUE];pub const TEXTS:&[&str]=&["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt", "uge", "eq", "ne", "slt", "sle", "sgt", "sge", "false", "true"];pub const fn from_bits(b:u8)->Self{Self::ALL[b as usize]} pub const fn into_bits(self)->u8{self as u8} pub const fn text(self)->&'static str{Self::TEXTS[self as usize]}}
impl From<CondCode> for u8{fn from(x:CondCode)->u8{x as u8}}
#[derive(Clone,Copy,Debug,PartialEq,Eq,Hash)]#[repr(u8)]pub enum Ordering{NotAtomic,Unordered,Monotonic,Acquire,Release,AcqRel,SeqCst}
impl Ordering{pub const ALL:&[Ordering]=&[Self::NotAtomic,Self::Unordered,Self::Monotonic,Self::Acquire,Self::Release,Self::AcqRel,Self::SeqCst];pub const TEXTS:&[&str]=&["", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];pub const fn from_bits(b:u8)->Self{Self::ALL[b as usize]} pub const fn into_bits(self)->u8{self as u8} pub const fn text(self)->&'static str{Self::TEXTS[self as usize]}}
impl From<Ordering> for u8{fn from(x:Ordering)->u8{x as u8}}
#[derive(Clone,Copy,Debug,PartialEq,Eq,Hash)]#[repr(u8)]pub enum Rounding{ToNearestEven,TowardZero,Downward,Upward}
impl Rounding{pub const ALL:&[Rounding]=&[Self::ToNearestEven,Self::TowardZero,Self::Downward,Self::Upward];pub const TEXTS:&[&str]=&["tonearest", "towardzero", "downward", "upward"];pub const fn from_bits(b:u8)->Self{Self::ALL[b as usize]} pub const fn into_bits(self)->u8{self as u8} pub const fn text(self)->&'static str{Self::TEXTS[self as usize]}}
impl From<Rounding> for u8{fn from(x:Rounding)->u8{x as u8}}
#[derive(Clone,Copy,Debug,Default,PartialEq,Eq,Hash)]pub struct Convention(pub u16);impl Convention{pub const NAMES:&[(&str,Convention)]=&[("ccc",Convention(0)),("fastcc",Convention(8)),("coldcc",Convention(9)),("ghccc",Convention(10)),("anyregcc",Convention(13)),("preserve_mostcc",Convention(14)),("preserve_allcc",Convention(15)),("swiftcc",Convention(16)),("cxx_fast_tlscc",Convention(17)),("tailcc",Convention(18)),("swifttailcc",Convention(20)),("preserve_nonecc",Convention(21)),("ptx_kernel",Convention(71)),("ptx_device",Convention(72)),("spir_func",Convention(75)),("spir_kernel",Convention(76)),("amdgpu_vs",Convention(87)),("amdgpu_gs",Convention(88)),("amdgpu_ps",Convention(89)),("amdgpu_cs",Convention(90)),("amdgpu_kernel",Convention(91)),("amdgpu_hs",Convention(93)),("amdgpu_ls",Convention(95)),("amdgpu_es",Convention(96)),("amdgpu_gfx",Convention(100)),("amdgpu_cs_chain",Convention(104)),("amdgpu_cs_chain_preserve",Convention(105)),("amdgpu_gfx_whole_wave",Convention(124))];}
pub static NODES:&[NodeInfo]=&[NodeInfo{name:"imm",properties:Properties::from_bits_retain(8),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"undef",properties:Properties::from_bits_retain(8),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"symbol",properties:Properties::from_bits_retain(8),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"slot",properties:Properties::from_bits_retain(8),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"wide_constant",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"zero_constant",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"bytes_constant",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"aggregate_constant",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"argument",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"result",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"bundle",properties:Properties::from_bits_retain(12),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"phi",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"br",properties:Properties::from_bits_retain(16),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"brcond",properties:Properties::from_bits_retain(16),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"switch",properties:Properties::from_bits_retain(20),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ret",properties:Properties::from_bits_retain(20),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"unreachable",properties:Properties::from_bits_retain(16),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"trap",properties:Properties::from_bits_retain(512),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"debugtrap",properties:Properties::from_bits_retain(512),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"call",properties:Properties::from_bits_retain(1732),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"call_begin",properties:Properties::from_bits_retain(1732),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"call_end",properties:Properties::from_bits_retain(1732),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"inline_asm",properties:Properties::from_bits_retain(1732),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"va_arg",properties:Properties::from_bits_retain(1732),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"hint",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"freeze",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"identity",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"select",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"setcc",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"setcc_pair",properties:Properties::from_bits_retain(0),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"bitcast",properties:Properties::from_bits_retain(0),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"build_vector",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"extract_element",properties:Properties::from_bits_retain(0),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"insert_element",properties:Properties::from_bits_retain(0),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"shuffle",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"build_aggregate",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"extract_value",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"insert_value",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_add",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_and",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_fadd",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_fmax",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_fmaximum",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_fmin",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_fminimum",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_fmul",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_mul",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_or",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_smax",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_smin",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_umax",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_umin",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"reduce_xor",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"add",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sub",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"mul",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"and",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"or",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"xor",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"shl",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"srl",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sra",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"udiv",properties:Properties::from_bits_retain(34),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sdiv",properties:Properties::from_bits_retain(34),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"urem",properties:Properties::from_bits_retain(34),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"srem",properties:Properties::from_bits_retain(34),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"mulhu",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"mulhs",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"trunc",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"zext",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sext",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sext_inreg",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"smin",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"smax",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"umin",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"umax",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"abs",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ctpop",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ctlz",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"cttz",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"bswap",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"bitreverse",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fshl",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fshr",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"uaddo",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"usubo",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"saddo",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ssubo",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"umulo",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"smulo",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"uaddsat",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"usubsat",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"saddsat",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ssubsat",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ushlsat",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sshlsat",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ucmp",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"scmp",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fadd",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fsub",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fmul",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fdiv",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"frem",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fma",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fmuladd",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fsqrt",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fneg",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fabs",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fcopysign",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fcanonicalize",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fminnum",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fmaxnum",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fminimumnum",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fmaximumnum",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fminimum",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fmaximum",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ffloor",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fceil",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ftrunc",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"froundeven",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fround",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fexp2",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"flog2",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fsin",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fcos",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ftanh",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"is_fpclass",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fpext",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fptrunc",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sitofp",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"uitofp",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fptosi",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fptoui",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fptosi_sat",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fptoui_sat",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"llrint",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"lrint",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"llround",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"lround",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fadd_rounded",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fmul_rounded",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fdiv_rounded",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fma_rounded",properties:Properties::from_bits_retain(3),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fsqrt_rounded",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fintegral_rounded",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fptrunc_rounded",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sitofp_rounded",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"uitofp_rounded",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fflush",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"alloca",properties:Properties::from_bits_retain(516),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"getelementptr",properties:Properties::from_bits_retain(4),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ptrtoint",properties:Properties::from_bits_retain(6),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"inttoptr",properties:Properties::from_bits_retain(6),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"addrspacecast",properties:Properties::from_bits_retain(6),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"ptrmask",properties:Properties::from_bits_retain(2),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"to_generic",properties:Properties::from_bits_retain(0),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"from_generic",properties:Properties::from_bits_retain(0),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"load",properties:Properties::from_bits_retain(320),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"sextload",properties:Properties::from_bits_retain(320),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"store",properties:Properties::from_bits_retain(384),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"load2",properties:Properties::from_bits_retain(320),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"load4",properties:Properties::from_bits_retain(320),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"load8",properties:Properties::from_bits_retain(320),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"store2",properties:Properties::from_bits_retain(384),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"store4",properties:Properties::from_bits_retain(384),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"store8",properties:Properties::from_bits_retain(384),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"invariant_load",properties:Properties::from_bits_retain(68),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"uniform_load",properties:Properties::from_bits_retain(68),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"memcpy",properties:Properties::from_bits_retain(196),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"memmove",properties:Properties::from_bits_retain(196),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"memset",properties:Properties::from_bits_retain(132),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"fence",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_add",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_and",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_fadd",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_fmax",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_fmaximum",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_fmin",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_fminimum",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_fsub",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_max",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_min",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_nand",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_or",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_sub",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_udec_wrap",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_uinc_wrap",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_umax",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_umin",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_usub_cond",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_usub_sat",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_xchg",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_xor",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"cmpxchg",properties:Properties::from_bits_retain(452),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_cas",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
NodeInfo{name:"atomic_cas_pair",properties:Properties::from_bits_retain(448),results:&[],operands:&[],key:&[],result_bits:0},
];
pub static INTRINSICS:&[Intrinsic]=&[];
