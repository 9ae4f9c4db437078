//! The least Vulkan that runs a module from `eldiro spirv`. It knows nothing else of Eldiro.

use std::error::Error;
use std::io::Cursor;

use ash::vk;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKGROUP_SIZE: usize = 64;

pub(crate) struct Device {
    pub(crate) name: String,
    pub(crate) has_float64: bool,
    device: ash::Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
    instance: ash::Instance,
    /// Keeps the library loaded.
    _entry: ash::Entry,
}

/// The objects of one run. Those that have not been made yet are null, which Vulkan lets us destroy.
#[derive(Default)]
struct Job {
    buffers: Vec<(vk::Buffer, vk::DeviceMemory)>,
    module: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    descriptors: vk::DescriptorPool,
    commands: vk::CommandPool,
}

impl Device {
    /// Opens a device with 64-bit integers, and prefers one that is not the CPU.
    pub(crate) fn open() -> Result<Self> {
        // SAFETY: the system's loader is trusted, and each handle comes from the calls before it.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;

            let candidates = instance.enumerate_physical_devices()?.into_iter();
            let candidates = candidates.filter_map(|physical| {
                let properties = instance.get_physical_device_properties(physical);
                let features = instance.get_physical_device_features(physical);
                let families = instance.get_physical_device_queue_family_properties(physical);
                let family = (families.iter())
                    .position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
                (features.shader_int64 == vk::TRUE && properties.api_version >= vk::API_VERSION_1_1)
                    .then_some((physical, properties, features, family as u32))
            });
            let (physical, properties, features, queue_family) = candidates
                .min_by_key(|it| it.1.device_type == vk::PhysicalDeviceType::CPU)
                .ok_or("no Vulkan 1.1 device has 64-bit integers")?;

            let has_float64 = features.shader_float64 == vk::TRUE;
            let features = vk::PhysicalDeviceFeatures::default()
                .shader_int64(true)
                .shader_float64(has_float64);
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features);
            Ok(Self {
                name: properties.device_name_as_c_str()?.to_string_lossy().into(),
                has_float64,
                device: instance.create_device(physical, &info, None)?,
                queue_family,
                memory: instance.get_physical_device_memory_properties(physical),
                instance,
                _entry: entry,
            })
        }
    }

    /// Applies the kernel to `count` indexes. It must have one parameter for each input.
    pub(crate) fn run(
        &self,
        module: &[u8],
        inputs: &[Vec<u8>],
        output: &mut [u8],
        count: usize,
    ) -> Result<()> {
        let mut job = Job::default();
        let mut work = || {
            let mut mapped = std::ptr::null_mut();
            for contents in inputs.iter().map(Vec::as_slice).chain([&*output]) {
                mapped = self.add_buffer(&mut job, contents)?;
            }
            self.make_pipeline(&mut job, module)?;
            let set = self.bind_buffers(&mut job)?;
            self.dispatch(&mut job, set, count.div_ceil(WORKGROUP_SIZE).try_into()?)?;
            // SAFETY: the last buffer is still mapped and has this length, and the device is idle.
            unsafe { mapped.copy_to_nonoverlapping(output.as_mut_ptr(), output.len()) };
            Ok(())
        };
        let result = work();
        self.destroy(job);
        result
    }

    /// Returns where the buffer is mapped.
    fn add_buffer(&self, job: &mut Job, contents: &[u8]) -> Result<*mut u8> {
        let info = vk::BufferCreateInfo::default()
            .size(contents.len() as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let device = &self.device;
        // SAFETY: the memory meets the buffer's requirements, so it has room for the contents.
        unsafe {
            let (buffer, memory) = (job.buffers)
                .push_mut((device.create_buffer(&info, None)?, vk::DeviceMemory::null()));
            let needs = device.get_buffer_memory_requirements(*buffer);
            let (_, kind) = (self.memory.memory_types_as_slice().iter().zip(0..))
                .find(|(it, index)| {
                    needs.memory_type_bits & (1 << index) != 0 && it.property_flags.contains(flags)
                })
                .ok_or("the device shares no memory with the host")?;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(kind);
            *memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(*buffer, *memory, 0)?;
            let mapped = device.map_memory(*memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let mapped = mapped.cast::<u8>();
            mapped.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            Ok(mapped)
        }
    }

    fn make_pipeline(&self, job: &mut Job, module: &[u8]) -> Result<()> {
        let words = ash::util::read_spv(&mut Cursor::new(module))?;
        let bindings = Vec::from_iter((0..job.buffers.len() as u32).map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        }));
        let device = &self.device;
        // SAFETY: the compiler writes valid modules, whose only resources are these bindings.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            job.module = device.create_shader_module(&info, None)?;
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            job.set_layout = device.create_descriptor_set_layout(&info, None)?;
            let set_layouts = [job.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            job.layout = device.create_pipeline_layout(&info, None)?;

            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(job.module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage)
                .layout(job.layout);
            let pipelines = device.create_compute_pipelines(Default::default(), &[info], None);
            job.pipeline = pipelines.map_err(|(_, error)| error)?[0];
        }
        Ok(())
    }

    fn bind_buffers(&self, job: &mut Job) -> Result<vk::DescriptorSet> {
        let sizes = [vk::DescriptorPoolSize::default()
            .ty(vk::DescriptorType::STORAGE_BUFFER)
            .descriptor_count(job.buffers.len() as u32)];
        let buffers = Vec::from_iter(job.buffers.iter().map(|&(buffer, _)| {
            vk::DescriptorBufferInfo::default()
                .buffer(buffer)
                .range(vk::WHOLE_SIZE)
        }));
        let device = &self.device;
        // SAFETY: the layout has one binding for each buffer, and a write runs on through them.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default()
                .max_sets(1)
                .pool_sizes(&sizes);
            job.descriptors = device.create_descriptor_pool(&info, None)?;
            let set_layouts = [job.set_layout];
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(job.descriptors)
                .set_layouts(&set_layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&buffers);
            device.update_descriptor_sets(&[write], &[]);
            Ok(set)
        }
    }

    /// Returns when the host can read the output.
    fn dispatch(&self, job: &mut Job, set: vk::DescriptorSet, workgroups: u32) -> Result<()> {
        let (device, compute) = (&self.device, vk::PipelineBindPoint::COMPUTE);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        // SAFETY: the job's objects outlive the wait, and the shader checks its index itself.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
            job.commands = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(job.commands)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];

            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, compute, job.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, job.layout, 0, &[set], &[]);
            device.cmd_dispatch(commands, workgroups, 1, 1);
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::COMPUTE_SHADER,
                vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &[barrier],
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;

            let (queue, commands) = (device.get_device_queue(self.queue_family, 0), [commands]);
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(queue, &[submit], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }

    fn destroy(&self, job: Job) {
        let device = &self.device;
        // SAFETY: the job was never submitted, or has been waited for.
        unsafe {
            device.destroy_command_pool(job.commands, None);
            device.destroy_descriptor_pool(job.descriptors, None);
            device.destroy_pipeline(job.pipeline, None);
            device.destroy_pipeline_layout(job.layout, None);
            device.destroy_descriptor_set_layout(job.set_layout, None);
            device.destroy_shader_module(job.module, None);
            for (buffer, memory) in job.buffers {
                device.destroy_buffer(buffer, None);
                device.free_memory(memory, None);
            }
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: each run has destroyed its objects.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
