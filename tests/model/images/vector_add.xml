<?xml version="1.0"?>
<board name="a10gx">
<kernel name="vector_add" num_args="3" >
<argument index="0" name="x" opencl_access_type="2" type_qualifier="3" access_qualifier="0" type_name="float*" >
</argument>
<argument index="1" name="y" opencl_access_type="2" type_qualifier="1" access_qualifier="0" type_name="float*" >
</argument>
<argument index="2" name="sum" opencl_access_type="2" type_qualifier="0" access_qualifier="0" type_name="float*" >
</argument>
</kernel>
</board>
